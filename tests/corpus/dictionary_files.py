"""One small dictionary of an invented language, in each format."""

import io

from openpyxl import Workbook

ROWS = [
    ["Headword", "Gloss", "Part of Speech"],
    ["kiru", "dog", "noun"],
    ["tama", 'to walk,\nor "a walk"', "noun; intransitive verb"],
    ["sela", "to see", ""],
    ["-ka", "plural", "suffix"],
    ["kiru mata", "wolf", "noun"],
    ["NA", "and", "particle"],
]

CSV = '''Headword,Gloss,Part of Speech
kiru,dog,noun
tama,"to walk,
or ""a walk""",noun; intransitive verb
sela,to see,
-ka,plural,suffix
kiru mata,wolf,noun
NA,and,particle
'''

TOOLBOX = r"""\_sh v3.0  400  MDF 4.0

\lx kiru
\ps noun
\ge dog

\lx tama
\ps noun
\ge a walk
\ps intransitive
verb
\ge to walk

\lx sela
\hm 2
\ge to see

\lx -ka
\ps suffix
\se kiru mata
\ps noun

\lx NA
\ps particle
"""

LIFT = """<?xml version="1.0" encoding="UTF-8"?>
<lift version="0.13">
<header><ranges><range id="grammatical-info"><range-element id="adverb"/></range></ranges></header>
<entry id="a">
  <lexical-unit>
    <form lang="qaa-Zxxx-x-audio"><text>kiru.wav</text></form>
    <form lang="qaa"><text>ki<span lang="qaa">ru</span></text></form>
  </lexical-unit>
  <sense><grammatical-info value="noun"/>
    <reversal><form lang="en"><text>dog</text></form><grammatical-info value="n"/></reversal>
  </sense>
</entry>
<entry id="b">
  <lexical-unit><form lang="qaa"><text>tama</text></form></lexical-unit>
  <sense><grammatical-info value="noun"/>
    <subsense><grammatical-info value="intransitive verb"></grammatical-info></subsense>
  </sense>
</entry>
<entry id="c">
  <lexical-unit><form lang="qaa"><text>sela</text></form></lexical-unit>
  <sense id="c1">
    <gloss lang="en"><text>to see</text></gloss>
  </sense>
</entry>
<entry id="gone" dateDeleted="2020-01-01T00:00:00Z">
  <lexical-unit><form lang="qaa"><text>mata</text></form></lexical-unit>
</entry>
<entry id="d">
  <lexical-unit><form lang="qaa"><text>ka</text></form></lexical-unit>
  <trait name="morph-type" value="suffix"/>
  <sense><grammatical-info value="suffix"/></sense>
</entry>
<entry id="e">
  <citation><form lang="qaa"><text>kiru mata</text></form></citation>
  <sense><grammatical-info value="noun"/></sense>
</entry>
<entry id="f">
  <lexical-unit><form lang="qaa"><text>NA</text></form></lexical-unit>
  <sense><grammatical-info value="particle"/></sense>
</entry>
</lift>
"""


def workbook(**sheets):
    book, stream = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()
