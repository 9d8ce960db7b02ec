site_name: wce
site_description: Word confidence, corpus cleaning and reranking for machine translation
site_dir: target/site

theme:
  name: material
  # Fonts would be fetched from another host by each reader.
  font: false
  features: [content.code.copy, navigation.sections, navigation.tabs, navigation.footer]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            docstring_style: numpy
            docstring_section_style: list
            docstring_options: { warn_missing_types: false }
            extensions: [scripts/site/docstrings.py]
            filters: ["!^_", "!^KIND$"]
            heading_level: 2
            inherited_members: true
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_source: false

hooks: [scripts/site/pages.py]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.snippets: { check_paths: true }
  - pymdownx.superfences
  - tables
  - toc: { permalink: true, toc_depth: 3 }

validation:
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn

nav:
  - Start:
      - index.md
      - install.md
  - Tutorials:
      - tutorials/decoder.md
      - tutorials/cleaning.md
      - tutorials/samples.md
      - tutorials/benchmark.md
      - tutorials/catalog.md
  - Guides:
      - Word confidence:
          - guides/scoring.md
          - guides/decoders.md
          - guides/token-ids.md
          - guides/training.md
          - guides/featurize.md
          - guides/experiments.md
      - Corpora:
          - guides/cleaning.md
          - guides/mbr.md
          - guides/reranking.md
          - guides/tables.md
          - guides/shards.md
      - Review:
          - guides/review.md
          - guides/review-page.md
          - guides/gate.md
          - guides/ratings.md
          - guides/comparing-systems.md
      - More evidence:
          - guides/memory.md
          - guides/meaning.md
          - guides/judges.md
  - Reference:
      - reference/commands.md
      - Python API:
          - reference/api.md
          - reference/api/wce.md
          - reference/api/rerank.md
          - reference/api/io.md
          - reference/api/evaluation.md
          - reference/api/shards.md
          - reference/api/classifiers.md
      - Files:
          - reference/input.md
          - reference/decoders.md
          - reference/translation-files.md
          - reference/output.md
          - reference/ratings.md
          - reference/lexicons.md
          - reference/text-options.md
      - Methods:
          - reference/checks.md
          - reference/format-strings.md
          - reference/suggestions.md
          - reference/features.md
          - reference/models.md
          - reference/reranker.md
      - reference/limits.md
      - reference/glossary.md
      - Upgrading: reference/upgrading.md
  - Speed and accuracy:
      - speed.md
      - accuracy/confidence.md
      - accuracy/cleaning.md
      - accuracy/review.md
      - accuracy/reranking.md
      - accuracy/papers.md
      - accuracy/corpora.md
  - architecture.md
