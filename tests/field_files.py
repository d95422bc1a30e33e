"""Small files in the formats of field linguists' programs, written for these tests."""

import io
import zipfile

import pympi

FLEX = """<?xml version="1.0" encoding="utf-8"?>
<document version="2">
  <interlinear-text>
    <item type="title" lang="en">The walk</item>
    <paragraphs><paragraph><phrases>
      <phrase>
        <item type="segnum" lang="en">1.1</item>
        <words>
          <word>
            <item type="txt" lang="xx">the</item>
            <item type="txt" lang="xx-fonipa">ðə</item>
            <item type="pos" lang="en" analysisStatus="guess">art</item>
          </word>
          <word>
            <item type="txt" lang="xx">dog</item>
            <item type="txt" lang="xx-fonipa">dɒg</item>
            <item type="pos" lang="en">n</item>
          </word>
          <word>
            <item type="txt" lang="xx">walks</item>
            <morphemes>
              <morph><item type="txt" lang="xx">walk</item><item type="msa" lang="en">v</item></morph>
              <morph><item type="txt" lang="xx">-s</item></morph>
            </morphemes>
          </word>
          <word><item type="txt" lang="xx">home</item><item type="pos" lang="en"/></word>
          <word><item type="punct" lang="xx">.</item></word>
        </words>
        <item type="gls" lang="es">El perro anda &amp; vuelve.</item>
        <item type="note" lang="en">Said twice.</item>
      </phrase>
      <phrase><item type="txt" lang="xx">a cat, too</item><words/></phrase>
    </phrases></paragraph></paragraphs>
  </interlinear-text>
</document>
"""  # noqa: E501

TOOLBOX = r"""\_sh v3.0  400  Text

\id The walk
\ref walk.1
\tx the dög   walks,
\ge DEF dog   go.3SG
\ps det ***   v

\tx then sits.
\ge then sit.3SG
\ps      v
\ft El perro anda
y se sienta.
\nt Said twice.

\ref walk.2
\tx a cat
\ft Un gato.
"""

SPOKEN = [  # speaker, start, text, the classes of its words, and a translation
    ("A", 1_000, "the dog walks.", ["det", "n", ""], "El perro anda."),
    ("B", 3_000, "a cat, too", ["det", "n", "adv"], "Un gato."),
    ("A", 5_000, "it sits", ["pro", "v"], "Se sienta."),
]


def elan(tmp_path, text="tx@{}", words=None, reference=False, participants=True):
    """Written by pympi. words: the constraint of a tier of words, which then have classes."""
    document = pympi.Elan.Eaf()
    document.remove_tier("default")
    document.add_linguistic_type("one", "Symbolic_Association", False)
    document.add_linguistic_type("many", words or "Symbolic_Subdivision", words != SYMBOLIC)

    def refer(tier, parent, value, previous=None):
        document.annotations[id := document.generate_annotation_id()] = tier
        document.tiers[tier][1][id] = (parent, value, previous, None)
        return id

    for who in "AB":
        part, own = who if participants else None, text.format(who)
        if reference:
            document.add_tier(f"ref@{who}", part=part)
        document.add_tier(own, *(["one", f"ref@{who}"] * reference), part=part)
        document.add_tier(f"ft@{who}", "one", f"ref@{who}" if reference else own, part=part)
        if words:
            document.add_tier(f"wd@{who}", "many", own, part=part)
            document.add_tier(f"ps@{who}", "one", f"wd@{who}", part=part)
    for number, (who, start, said, classes, translation) in enumerate(SPOKEN, 1):
        root, value = (f"ref@{who}", f"walk.{number}") if reference else (text.format(who), said)
        document.add_annotation(root, start, start + 1_500, value)
        id = list(document.tiers[root][0])[-1]
        refer(f"ft@{who}", id, translation)
        first, last = document.tiers[root][0][id][:2]
        id, previous = refer(text.format(who), id, said) if reference else id, None
        for at, (word, tag) in enumerate(zip(said.split(), classes, strict=True) if words else []):
            if words == SYMBOLIC:
                previous = refer(f"wd@{who}", id, word.strip(".,"), previous)
            else:  # the slots between the words have no time
                end = last if at == len(classes) - 1 else document.generate_ts_id()
                document.annotations[previous := document.generate_annotation_id()] = f"wd@{who}"
                document.tiers[f"wd@{who}"][0][previous] = (first, end, word.strip(".,"), None)
                first = end
            if tag:
                refer(f"ps@{who}", previous, tag)
    for tier in document.tiers.values():  # order lies in the links, and not in the file
        for annotations in tier[:2]:
            pairs = list(annotations.items())[::-1]
            annotations.clear()
            annotations.update(pairs)
    (path := tmp_path / "walk.eaf").unlink(missing_ok=True)
    document.to_file(str(path))
    return path


def elan_of(tmp_path, tiers):
    """Each tier is its name, its parent and a value for each of the parent's, or a list of them."""
    document, ids = pympi.Elan.Eaf(), {}
    document.add_linguistic_type("one", "Symbolic_Association", False)
    document.add_linguistic_type("many", SYMBOLIC, False)
    for name, parent, values in tiers:
        many = isinstance(values[0], list)
        document.add_tier(name, *(["many" if many else "one", parent] if parent else []))
        for at, own in enumerate(values):
            previous = None
            for value in own if many else [own]:
                if parent:
                    document.annotations[id := document.generate_annotation_id()] = name
                    document.tiers[name][1][id] = (ids[parent][at], value, previous, None)
                    previous = id
                else:
                    document.add_annotation(name, 1_000 * at, 1_000 * at + 900, value)
        ids[name] = [*document.tiers[name][0], *document.tiers[name][1]]
    document.to_file(str(path := tmp_path / "tiers.eaf"))
    return path


SYMBOLIC, TIMED = "Symbolic_Subdivision", "Time_Subdivision"


def word_document(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", document)
    return data.getvalue()
