"""What a treebank of edited writing lacks, and translations have.

A treebank splits contractions, such as Spanish del, into their parts. And news seldom says "you",
"hello" or "I went", which stories and Bibles do.
"""

from functools import partial
from itertools import chain

import numpy as np

from posmi_core.methods.universal.rebuilding.variants import Change, Sentences

CONTRACTIONS = {
    "es": "de+el=del a+el=al",
    "fr": "de+le=du de+les=des à+le=au à+les=aux",
    "pt": """de+o=do de+a=da de+os=dos de+as=das em+o=no em+a=na em+os=nos em+as=nas a+o=ao a+a=à
        a+os=aos a+as=às por+o=pelo por+a=pela por+os=pelos por+as=pelas em+um=num em+uma=numa
        de+este=deste de+esta=desta de+esse=desse de+essa=dessa de+isso=disso em+este=neste
        em+esta=nesta em+esse=nesse em+essa=nessa""",
}
CLITICS = {"id": ("nya", "lah", "kah", "ku", "mu")}  # which are written as part of the last word

WORDS = {
    "en": {
        "PRON": "thou thee thy thine ye thyself whosoever whatsoever",
        "AUX": "art hast hath hadst shalt wilt dost doth didst canst wast",
        "VERB": "saith spake cometh goeth giveth maketh knoweth believeth loveth behold",
        "ADP": "unto amongst",
        "ADV": "verily thereof therein hither thither thence whither wherefore",
        "INTJ": "lo yea amen alas",
    },
    "es": {
        "PRON": """yo tú vos usted nosotros nosotras vosotros ustedes ellas te ti mí os conmigo
            contigo quién quiénes qué cuál nadie alguien eso esto aquello""",
        "DET": "mi mis tu tus vuestro vuestra nuestra nuestras esa esos esas aquel cuánto cuántos",
        "AUX": """soy eres somos sois eras éramos fui fuiste estoy estás estamos estabas estuve
            he has hemos habéis puedo puedes podemos debo debes""",
        "VERB": """voy vas vamos ve iba tengo tienes tenemos digo dices dije dijiste hago haces hice
            hiciste quiero quieres sé sabes veo ves vi viste vengo vienes ven vine vino doy das dio
            come comió comí habla hablo hablé llegué llegaste compré compraste pensé dejé salí""",
        "ADV": "aquí ahí allí allá acá ayer mañana luego entonces dónde cómo cuándo ahorita",
        "INTJ": "hola adiós ay oh ah eh amén",
    },
    "fr": {
        "PRON": "je j' tu te t' toi moi me m' vous quoi quelqu'un",
        "DET": "mon ma mes ton ta tes votre vos",
        "AUX": "suis es sommes êtes étais ai as avons avez avais",
        "VERB": """vais vas allez allons dis dites fais faites veux voulez peux pouvez sais savez
            viens venez vois voyez prends donnez mange manges mangez""",
        "ADV": "ici là-bas hier demain pourquoi combien",
        "INTJ": "oui bonjour merci oh ah eh hé amen",
    },
    "pt": {
        "PRON": """eu tu você vocês nós vós te ti mim vos comigo contigo dele dela deles delas
            nele nela alguém ninguém aquilo quê""",
        "DET": "meu minha meus minhas teu tua teus tuas vosso vossa nosso nossa aquele aquela",
        "AUX": "sou és somos sois fui foste estou estás estamos estive",
        "VERB": """vou vais vamos tenho tens temos digo dizes faço fazes fiz quero queres sei sabes
            vejo vi viu venho vem vim veio dou dei deu come comeu comi falo falei cheguei""",
        "ADV": "aqui aí ali lá cá ontem amanhã",
        "INTJ": "olá oi adeus ai oh ah amém",
    },
    "id": {
        "PRON": "aku kamu engkau kau kalian kami kita dia beliau siapa",
        "VERB": "pergi datang makan minum tidur duduk pulang bilang ambil lihat bawa",
        "ADV": "kemarin besok tadi nanti kenapa",
        "INTJ": "ya hai oh wah aduh amin",
    },
    "ru": {
        "PRON": "я меня мне мной ты тебя тебе тобой вы вас вам вами нами кто кого кому",
        "DET": "мой моя моё мои моего твой твоя твоё твои твоего ваш ваша ваше ваши наш наша",
        "AUX": "буду будешь будем будете",
        "VERB": """иду идёшь идешь идёт иди пошёл пошел пошла пришёл пришел говорю говоришь скажи
            знаю знаешь хочу хочешь вижу видишь делаешь могу можешь дай ем ест съел живу""",
        "ADV": "здесь тут там туда сюда вчера завтра потом куда почему",
        "INTJ": "ой ах ох эй привет аминь",
    },
}


def everyday_changes(language: str) -> list[Change]:
    """What to do to a treebank of a language, by its code of two letters."""
    return [partial(_contracted, language=language), partial(_with_words, language=language)]


def _contracted(sentences: Sentences, rng: np.random.Generator, language: str) -> Sentences:
    """A contraction takes the tag of its first part."""
    contractions = dict(entry.split("=") for entry in CONTRACTIONS.get(language, "").split())
    rewritten = []
    for sentence in sentences:
        joined = sentence[:1]
        for word, tag in sentence[1:]:
            last, last_tag = joined[-1]
            if tag != "ADP" and (contraction := contractions.get(f"{last.lower()}+{word}")):
                joined[-1] = contraction.capitalize() if last.istitle() else contraction, last_tag
            elif word in CLITICS.get(language, ()):
                joined[-1] = last + word, last_tag
            else:
                joined.append((word, tag))
        rewritten.append(joined)
    return rewritten


def _with_words(sentences: Sentences, rng: np.random.Generator, language: str) -> Sentences:
    """The listed words that the treebank lacks join its first sentence, which is never held out."""
    known = {word.lower() for word, _ in chain.from_iterable(sentences)}
    listed = WORDS.get(language, {}).items()
    new = [(word, tag) for tag, words in listed for word in words.split() if word not in known]
    return [sentences[0] + new, *sentences[1:]]
