import pytest

from posmi_core.corpus.files import InputFile, Upload
from posmi_core.corpus.formats import standard_format, xml_files
from posmi_core.support.errors import ReadError


def file_of(text, encoding="utf-8"):
    return InputFile(Upload("file", text.encode(encoding)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_elements_know_their_text_and_their_bytes(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?><a><b k="é">x &amp; <c>y</c></b><d/></a>'
    (found,) = xml_files.elements(file := file_of(text, encoding), "b")
    assert (xml_files.root_tag(file), found.get("k"), found.text) == ("a", "é", "x & y")
    assert (
        file.source.data[found.start : found.close].decode(encoding) == '<b k="é">x &amp; <c>y</c>'
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY x "xx"><!ENTITY y "&x;&x;">]><a>&y;</a>', "does not expand"),
        ('<!DOCTYPE a [<!ENTITY x SYSTEM "beside.txt">]><a>&x;</a>', "does not expand"),
        ('<!DOCTYPE a SYSTEM "beside.dtd"><a>&x;</a>', "does not expand"),
        ("<a>" * 1_000, "nested too deeply"),
        ("<a><b>", "cut short"),
    ],
)
def test_unsafe_or_broken_xml_is_refused(text, cause):
    with pytest.raises(ReadError, match=cause):
        list(xml_files.elements(file_of(text), "a"))


def test_fields_wrap_and_gather_into_records():
    file = file_of("\\_sh v3.0\n\n\\lx a\n\\de one\n  two\n\n\\lx\tb\n\\ps\n")
    records = standard_format.records(standard_format.fields(file), ["lx"])
    assert [[(f.marker, f.value, f.line, f.last_line) for f in record] for record in records] == [
        [("lx", "a", 3, 3), ("de", "one two", 4, 5)],
        [("lx", "b", 7, 7), ("ps", "", 8, 8)],
    ]
