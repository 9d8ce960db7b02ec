"""XLIFF in, and out again with the findings."""

import codecs
import tempfile
from pathlib import Path

import pytest
from lxml import etree

import wce
from tests.support import json_lines_of, output_of, refusal_of
from wce.io.formats import open_document
from wce.judging.judge import Judging
from wce.judging.writing import Writer

ITS = "{http://www.w3.org/2005/11/its}"


def first_version(units, more=""):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:v="urn:vendor">
 <file original="help" source-language="en" target-language="de" datatype="html"><body>
  {units}
 </body></file>{more}
</xliff>"""


def unit(id, source, target):
    return f'<trans-unit id="{id}"><source>{source}</source><target>{target}</target></trans-unit>'


FIRST = first_version("""<!-- kept --><group><group>
  <trans-unit id="dose" v:origin="mt">
   <source>Take <g id="7">4</g> tablets<x id="9"/> &amp; rest.</source>
   <target state="new">Nehmen Sie <g id="7">40</g> Tabletten<x id="9"/> &amp; ruhen Sie.</target>
   <note>Theirs</note>
   <alt-trans origin="b"><target>Nimm <g id="7">4</g> Tabletten<x id="9"/> und ruhe.</target></alt-trans>
   <alt-trans origin="tm"><source>Take a walk.</source><target>Gehen Sie spazieren.</target></alt-trans>
   <alt-trans origin="c"><target xml:lang="fr">Prenez 4 comprimés.</target></alt-trans>
   <v:extra><v:target>not ours</v:target></v:extra>
  </trans-unit></group></group>
  <trans-unit id="cut">
   <source>Press it. Wait.</source>
   <seg-source><mrk mtype="seg" mid="1">Press <bpt id="1" rid="1">&lt;b></bpt>it<ept id="2" rid="1">&lt;/b></ept>.</mrk> <mrk mtype="seg" mid="2">Wait.</mrk></seg-source>
   <target><mrk mtype="seg" mid="1">Drücken Sie <mrk mtype="x-sdl-deleted">nie </mrk>es.</mrk> <mrk mtype="seg" mid="2"/></target>
  </trans-unit>
  <group translate="no"><trans-unit id="no"><source>wce</source><target>wce 2</target></trans-unit></group>""")
SECOND = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.1" srcLang="en" trgLang="de"
 xmlns:mtc="urn:oasis:names:tc:xliff:matches:2.0"><file id="f"><unit id="u">
  <mtc:matches><mtc:match ref="#a" origin="b"><source>Take 4 now.</source><target>Nimm jetzt 4.</target></mtc:match></mtc:matches>
  <segment id="a" state="translated"><source>Take <pc id="1">4</pc> now.</source><target order="3">😊 Nimm <pc id="1">40</pc> jetzt.</target></segment>
  <ignorable><source> </source></ignorable>
  <segment id="b"><source><sc id="2"/>Go<ec startRef="2"/><ph id="3"/></source><target order="1"><sc id="2"/>Geh<cp hex="0007"/><ec startRef="2"/></target></segment>
</unit></file></xliff>"""


def segments(path):
    return [
        (it.id, it.source, it.target, [(other.system, other.text) for other in it.others])
        for it in open_document(path, wce.Inputs()).segments
    ]


def written(path, **options):
    writer = Writer(Judging.of(options, reviews=True), "xliff", "code-points")
    with tempfile.TemporaryDirectory() as folder:
        writer.write([wce.Inputs(path)], output := Path(folder, "out.xlf"))
        return output.read_bytes()


def without_ours(content):
    root = etree.fromstring(content)
    for it in root.xpath("//*[@*[local-name()='annotatorsRef']='localization-quality-issue|wce']"):
        it.attrib.clear()
        it.tag = "ours"
    for it in root.xpath("//*[@from='wce' or @category='wce']"):
        notes = it.getparent()
        notes.remove(it)
        if notes.tag.endswith("}notes") and not len(notes):
            notes.getparent().remove(notes)
    etree.strip_tags(root, "ours")
    return etree.tostring(root.getroottree())


def schema_of(path):
    """With the ITS attributes, and the folder's own copy of the schema of `xml:`."""
    tree, own = etree.parse(path), next(path.parent.rglob("xml.xsd"))
    (its := (xml := tree.find("{*}import")).makeelement(xml.tag)).set("namespace", ITS[1:-1])
    its.set("schemaLocation", str(path.with_name("its.xsd")))
    xml.set("schemaLocation", str(own))
    xml.addnext(its)
    return etree.XMLSchema(tree)


def test_the_first_version_is_read(write):
    offer = [("b", "Nimm <1>4</1> Tabletten<2/> und ruhe.")]
    assert segments(write("a.sdlxliff", FIRST)) == [
        ("dose", "Take <1>4</1> tablets<2/> & rest.", "Nehmen Sie <1>40</1> Tabletten<2/> & ruhen Sie.", offer),
        ("cut:1", "Press <1>it</1>.", "Drücken Sie es.", []),
        ("cut:2", "Wait.", "", []),
    ]  # fmt: skip
    found = [[it.kind for it in line.issues] for line in wce.review_corpus(write("a.XLF", FIRST))]
    assert [set(it) for it in found] == [{"number"}, {"placeholder"}, {"omission"}]


def test_the_second_version_is_read(write):
    assert segments(write("a.xlf", SECOND.encode("utf-16"))) == [
        ("u:a", "Take <1>4</1> now.", "😊 Nimm <1>40</1> jetzt.", [("b", "Nimm jetzt 4.")]),
        ("u:b", "<1>Go</1><2/>", "<1>Geh\a</1>", []),
    ]


@pytest.mark.parametrize("content", [FIRST, SECOND], ids=["1.2", "2.1"])
@pytest.mark.parametrize("options", [{}, {"threshold": 1, "all": True}])
def test_findings_are_added_once_and_nothing_else_changes(write, content, options):
    once = written(write("a.xlf", codecs.BOM_UTF8 + content.encode()), **options)
    assert once.startswith(codecs.BOM_UTF8)
    assert without_ours(once) == without_ours(content.encode())
    assert written(write("a.xlf", once), **options) == once
    root = etree.fromstring(once)
    marks = {it.get(f"{ITS}locQualityIssueType"): it for it in root.iter("{*}mrk")}
    assert marks["numbers"].text == "40"
    assert "markup" in marks
    assert any("The source has 4; the translation has 40" in it.text for it in root.iter("{*}note"))
    assert b"wce" not in written(write("a.xlf", once), threshold=0, skip="all").replace(
        b">wce", b""
    )


def test_the_first_version_is_written_back_valid(corpora, write):
    schema = schema_of(corpora / "xliff/schemas/xliff-core-1.2-transitional.xsd")
    schema.assertValid(etree.fromstring(written(write("a.xlf", FIRST), threshold=1)))


@pytest.mark.filterwarnings("ignore:.*no target")
def test_every_sample_is_written_back_valid(corpora, write):
    folder = corpora / "xliff"
    schema = schema_of(folder / "schemas/xliff_core_2.0.xsd")
    count = 0
    for path in sorted(folder.rglob("*.xlf")):
        if not open_document(path, wce.Inputs()).translated():
            continue
        content, count = written(path, threshold=1), count + 1
        assert without_ours(content) == without_ours(path.read_bytes()), path
        assert segments(write("out.xlf", content)) == segments(path)
        if schema.validate(etree.parse(path)):
            schema.assertValid(etree.fromstring(content))
    assert count > 10


def test_files_are_matched_by_id(write, tmp_path):
    units = [unit("a", "One dog.", "Ein Hund."), unit("b", "Two cats.", "Zwei Katzen.")]
    own = write("own.xlf", first_version("".join(units)))
    other = write("other.xlf", first_version("".join(units[::-1]).replace("Ein ", "Der ")))
    plain = write("plain.txt", "Hund.\nKatzen.\n")
    lines = json_lines_of("review", own, "--with", plain, "--with", other, "--all")
    assert [(it["id"], it["system"], it["text"]) for it in lines[:3]] == [
        ("a", "own", "Ein Hund."),
        ("a", "other", "Der Hund."),
        ("a", "plain", "Hund."),
    ]
    assert json_lines_of("review", plain, "--with", own, "--all")[3]["text"] == "Zwei Katzen."
    output_of("review", own, "--with", other, "-o", tmp_path / "out.xlf")
    assert segments(tmp_path / "out.xlf") == segments(own)
    assert "only an XLIFF file" in refusal_of("review", plain, "-o", tmp_path / "out.xlf")
    for spoilt, says in [
        (units[:1], "lacks unit b"),
        ([*units, unit("c", "x", "y")], "has unit c"),
        ([units[0], unit("b", "Two rats.", "Zwei Ratten.")], "unit b has another source"),
    ]:
        with pytest.raises(wce.InputError, match=says):
            list(
                wce.review_corpus(own, others=[write("other.xlf", first_version("".join(spoilt)))])
            )


def test_units_without_a_target_are_counted_and_repeated_ids_kept_apart(write):
    units = unit("a", "x", "y") * 2 + '<trans-unit id="b"><source>z</source></trans-unit>'
    with pytest.warns(wce.WceWarning, match="line 4: there is no target"):
        assert [it.id for it in wce.review_corpus(write("a.xlf", first_version(units)))] == [
            "a",
            "a#2",
        ]


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda it: it[:-30], r"line \d+: it is not well-formed XML"),
        (lambda it: "", "empty"),
        (lambda it: "<html/>", "expected <xliff>"),
        (lambda it: first_version(""), "no translated segment"),
        (
            lambda it: it.replace(
                "<xliff", '<!DOCTYPE xliff [<!ENTITY e SYSTEM "own.txt">]><xliff'
            ).replace("Wait.", "&e;"),
            "entities are off",
        ),
    ],
)
def test_a_bad_file_is_refused(write, spoil, says):
    write("own.txt", "private")
    with pytest.raises(wce.InputError, match=says):
        list(wce.review_corpus(write("a.xlf", spoil(FIRST))))


MEMORY = """<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="en-US"/><body>
<tu tuid="t"><tuv xml:lang="de"><seg><bpt i="5" x="1">&lt;b></bpt>Nimm<ept i="5">&lt;/b></ept> 40.</seg></tuv>
<tuv xml:lang="EN-us"><seg><bpt i="1" x="1">&lt;b></bpt>Take<ept i="1">&lt;/b></ept> 4.</seg></tuv>
<tuv xml:lang="fr-FR"><seg>Prends <hi>4</hi>.</seg></tuv></tu></body></tmx>"""


def test_a_memory_is_audited_in_each_language(write):
    path = write("a.tmx", MEMORY.encode("utf-16"))
    found = [(it.id, it.text, {i.kind for i in it.issues}) for it in wce.review_corpus(path)]
    assert found == [
        ("t:de", "<1>Nimm</1> 40.", {"number"}),
        ("t:fr-FR", "Prends 4.", {"placeholder"}),
    ]
    assert [it.id for it in wce.review_corpus(path, target_column="fr")] == ["t"]
    with pytest.raises(wce.InputError, match="unit t has no ja"):
        list(wce.review_corpus(path, source_column="ja"))


def test_codes_that_a_tool_renumbers_are_told_by_what_they_are(write):
    file, user = (f"&lt;mq:rxt val='{it}'/>" for it in ("{file}", "{user}"))
    source = f'<ph id="1">{file}</ph> by <ph id="2">{user}</ph>'
    memoq = first_version(
        unit("moved", source, f'<ph id="1">{user}</ph>s <ph id="2">{file}</ph>')
        + unit("twice", source, f'<ph id="1">{file}</ph> von <ph id="2">{file}</ph>')
    ).replace("urn:vendor", "MQXliff")
    assert [it[2] for it in segments(write("a.mqxliff", memoq))] == ["<2/>s <1/>", "<1/> von <3/>"]
    locked = '<x id="locked{0}" xid="lockTU_{0}"/> '
    deleted = '<mrk mtype="x-sdl-feedback-deleted">50</mrk>'
    trados = first_version(unit("a", f"{locked.format(1)}5", f"{locked.format(2)}{deleted}5"))
    assert segments(write("a.sdlxliff", trados)) == [("a", "<1/> 5", "<1/> 5", [])]


def test_notes_alone_leave_each_target_as_it_was(write):
    in_cdata = "<![CDATA[<p>Nimm 40.</p>]]>"
    units = unit("a", "Take 4.", "Nimm 40.") + unit("b", "<![CDATA[<p>Take 4.</p>]]>", in_cdata)
    path = write("a.mxliff", first_version(units))
    noted, marked = (output_of("review", path, "--format", it) for it in ("xliff-notes", "xliff"))
    assert "<target>Nimm 40.</target>" in noted
    assert "<target>Nimm 40.</target>" not in marked
    for it in (noted, marked):
        assert f"<target>{in_cdata}</target>" in it
        assert it.count('<note from="wce"') == 2


def test_xml_under_another_name_is_not_taken_for_lines(write):
    for name in ("a.xml", "a.txt"):
        assert "end its name in .xlf" in refusal_of("review", write(name, FIRST))


def test_a_control_character_is_named(write):
    assert "&#xB;" in refusal_of("review", write("a.xlf", first_version(unit("a", "&#xB;", "b"))))
