//! The formats that are known, and their names.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    C,
    ObjectiveC,
    Python,
    PythonBrace,
    Java,
    JavaPrintf,
    JavaScript,
    Php,
    Ruby,
    CSharp,
    Qt,
    QtPlural,
    Kde,
    Icu,
}

/// Each with its name, which a catalog's flag has before `-format`.
pub(super) const FORMATS: [(Format, &str); 14] = [
    (Format::C, "c"),
    (Format::ObjectiveC, "objc"),
    (Format::Python, "python"),
    (Format::PythonBrace, "python-brace"),
    (Format::Java, "java"),
    (Format::JavaPrintf, "java-printf"),
    (Format::JavaScript, "javascript"),
    (Format::Php, "php"),
    (Format::Ruby, "ruby"),
    (Format::CSharp, "csharp"),
    (Format::Qt, "qt"),
    (Format::QtPlural, "qt-plural"),
    (Format::Kde, "kde"),
    (Format::Icu, "icu"),
];

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        FORMATS.iter().find(|(_, own)| *own == name).map(|(format, _)| *format)
    }

    pub fn name(self) -> &'static str {
        FORMATS[self as usize].1
    }
}
