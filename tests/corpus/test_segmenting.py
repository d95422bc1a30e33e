import pytest

from posmi_core.corpus.splitting import FIRST_RULES, Splitting
from posmi_core.support.errors import PosmiError
from tests.helpers import as_tsv, read

MARK = "\ufeff"


def split(text, **options):
    text = read(text, **options).text
    return " / ".join("|".join(text.spell(*span)) for span in text.spans())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("it barks, loudly.\nwe sleep.\n", "it|barks|,|loudly|. / we|sleep|."),
        ("It barks, and how\nWe sleep at last\n", "It|barks|,|and|how / We|sleep|at|last"),
        ("ฉัน กิน ข้าว\nเขา ไป โรงเรียน\n", "ฉัน|กิน|ข้าว / เขา|ไป|โรงเรียน"),
        ("ខ្ញុំ\u200bទៅ\u200bសាលារៀន។ គាត់\u200bញ៉ាំ។", "ខ្ញុំ|ទៅ|សាលារៀន|។ / គាត់|ញ៉ាំ|។"),
        ("ကျွန်တော် သွား တယ် ။ သူ စား တယ် ။", "ကျွန်တော်|သွား|တယ်|။ / သူ|စား|တယ်|။"),
        ("वह घर गया । हम सोते हैं ।", "वह|घर|गया|। / हम|सोते|हैं|।"),
        ("我们\u3000喜欢\u3000学习 。\n他 是 老师 。", "我们|喜欢|学习|。 / 他|是|老师|。"),
        ("私は学生です。彼は先生です。", "私|は|学生|です|。 / 彼|は|先生|です|。"),
        ("ฉันกินข้าวที่บ้าน", "ฉัน|กิน|ข้าว|ที่|บ้าน"),
        ("ልጁ፡ሄደ።እናቱ፡ቡና፡አፈላች፡፡ አባቱ", "ልጁ|ሄደ|። / እናቱ|ቡና|አፈላች|፡፡ / አባቱ"),
        ("ང་བོད་པ་ཡིན། ཁྱེད་རང་སུ་ཡིན།", "ང|བོད|པ|ཡིན|། / ཁྱེད|རང|སུ|ཡིན|།"),
        ("Ո՞ւր ես գնում: Լավ է։", "Ո՞ւր|ես|գնում|: / Լավ|է|։"),
        ("Τι κάνεις; Ο κ. Νίκος ήρθε.", "Τι|κάνεις|; / Ο|κ.|Νίκος|ήρθε|."),
        ("Σ' αγαπώ, απ’ ό,τι 'ο φίλος'.", "Σ'|αγαπώ|,|απ’|ό,τι|'|ο|φίλος|'|."),
        ("An in\xadter\u200f team \u200e won.", "An|inter|team|won|."),
        ("می\u200cروم.\u200f ශ්\u200dරී", "می\u200cروم|. / ශ්\u200dරී"),
        (f"{MARK}One two.{MARK}Three four.", "One|two|. / Three|four|."),
        (
            "See (https://a.org/b?c=1). Or a.b@c.org.",
            "See|(|https://a.org/b?c=1|)|. / Or|a.b@c.org|.",
        ),
        ("Mr. Li met Gen. J. Kim. He left.", "Mr.|Li|met|Gen.|J.|Kim|. / He|left|."),
        ("See No. 5 of Jan. 3. No. Ask Jan.", "See|No.|5|of|Jan.|3|. / No|. / Ask|Jan|."),
    ],
)
def test_text_is_split_rightly_with_no_format_given(text, expected):
    assert split(text) == expected


def test_abbreviations_are_learned_and_new_text_is_split_with_them():
    corpus = read("Vi har t.ex. ost, mjölk osv. och bröd. " * 3)
    assert split("Te osv. Ja.", like=corpus.splitting).startswith("Te|osv.")
    assert split("Te osv. Ja.") == "Te|osv|. / Ja|."


def test_what_was_stored_under_the_first_rules_keeps_them():
    like = Splitting(rules=FIRST_RULES)
    assert split("Mr. Li is at a@b.org.", like=like) == "Mr|. / Li|is|at|a|@|b.org|."
    assert split("私は学生です。", like=like, format="text") == "私|は|学|生|で|す|。"


@pytest.mark.parametrize(
    "part",
    [
        "a\tX\nb\tY\n\n",
        "# sent_id = 1\n1\ta\t_\tX\t_\t_\t_\t_\t_\t_\n2\tb\t_\tY\t_\t_\t_\t_\t_\t_\n\n",
        '{"tokens": ["a\\u200e", "b"], "tags": ["X", "Y"]}\n',
        "(S (X a) (Y b\xad))\n",
        "a/X b\u200f/Y\n",
    ],
)
def test_files_joined_end_to_end_are_read_in_every_format(part):
    assert as_tsv(read((MARK + part) * 2)) == "a\tX\nb\tY\n\n" * 2


def test_a_file_that_begins_inside_a_line_is_named_as_the_cause():
    with pytest.raises(PosmiError, match=r"line 2: .* byte-order mark"):
        read(f"{MARK}a\tX\nb\tY" * 2)
