"""Outputs as a stem and an affix, and the candidates that the attested pieces allow."""

from collections import Counter, defaultdict
from typing import NamedTuple

from wugless.data.pairs.pairs import Pairs
from wugless.data.phonology.segments import Word
from wugless.learners.change import Change, parse, shared_start

_UNTIED = (("t", "s"), ("d", "z"), ("t", "ʂ"), ("d", "ʐ"))


class Form(NamedTuple):
    """An input, what became of it, and the affix; all read towards the affix."""

    base: Word
    stem: Word
    affix: Word

    @property
    def changed(self) -> bool:
        return self.stem != self.base

    @property
    def endings(self) -> tuple[Word, Word]:
        """The base and the stem from where they part: k and tʃ, or ɪŋ and ʌŋ."""
        start = min(shared_start(self.base, self.stem), len(self.base) - 1)
        return self.base[start:], self.stem[start:]


class Affixation:
    """The stem of an output is as long as the input, unless a + in the data says otherwise.

    A changed stem does not end within an affricate that is written as two segments: blik → blitsi
    has the affix -i, unless unchanged stems take -si too.

    Where prefixes outnumber suffixes, every `Form` is mirrored, so the affix always comes last.
    """

    def __init__(self, pairs: Pairs) -> None:
        self.features = pairs.features
        words = list(zip(pairs.inputs, pairs.outputs, strict=True))
        changes = [parse(*pair)[0] for pair in words]
        kinds = Counter(change.kind for change in changes if change.new)
        self.prefixing = kinds["prefix"] > kinds["suffix"]
        self._marked: dict[Change, int] = {}
        self._after_unchanged = {
            self.turn(product)[len(source) :]
            for source, product in words
            if self.turn(product)[: len(source)] == self.turn(source)
        }
        self.forms = []
        boundaries = pairs.boundaries or [None] * len(pairs)
        for (source, product), change, at in zip(words, changes, boundaries, strict=True):
            length = None
            if at is not None:
                length = at if self.prefixing else len(product) - at
                self._marked.setdefault(change, length)
            self.forms.append(self.split(source, product, length))
        self.affixes = Counter(form.affix for form in self.forms)
        # By affix, then by the base's ending: what that ending becomes, and how often.
        self.changes: dict[Word, dict[Word, Counter[Word]]] = {a: {} for a in self.affixes}
        self._anywhere: dict[Word, Counter[Word]] = defaultdict(Counter)
        for form in self.forms:
            if form.changed:
                old, new = form.endings
                self.changes[form.affix].setdefault(old, Counter())[new] += 1
                self._anywhere[old][new] += 1

    def turn(self, word: Word) -> Word:
        """Between the order of speech and the order towards the affix."""
        return word[::-1] if self.prefixing else word

    def split(self, source: Word, product: Word, length: int | None = None) -> Form:
        if length is None and self._marked:
            length = self._marked.get(parse(source, product)[0])
        base = self.turn(source)
        turned = self.turn(product)
        at = self._end_of_stem(base, turned) if length is None else len(product) - length
        return Form(base, turned[:at], turned[at:])

    def _end_of_stem(self, base: Word, product: Word) -> int:
        at = len(base)
        across = self.turn(product[at - 1 : at + 1])
        if across not in _UNTIED or product[at - 1] == base[-1]:
            return at
        if product[at:] in self._after_unchanged:
            return at
        return at + 1

    def join(self, form: Form) -> Word:
        return self.turn(form.stem + form.affix)

    def label(self, affix: Word) -> str:
        """As in -ik, re- or ∅."""
        text = "".join(self.turn(affix))
        if not text:
            return "∅"
        return f"{text}-" if self.prefixing else f"-{text}"

    def candidates(self, word: Word) -> list[Form]:
        """Each affix on the unchanged word, and with each stem change that it is seen with.

        If an affix changes final segments but was never seen to change this one, the segment
        changes as it does before other affixes, or else like the most similar one that does.
        """
        base = self.turn(word)
        forms = []
        for affix, changes in self.changes.items():
            stems = [base]
            for start in range(len(base)):
                stems += [base[:start] + new for new in changes.get(base[start:], ())]
            finals = [old[0] for old in changes if len(old) == 1]
            if finals and base[-1] not in finals:
                nearest = min(finals, key=lambda final: self.features.distance(final, base[-1]))
                model = self._anywhere.get(base[-1:]) or changes[nearest,]
                stems.append(base[:-1] + model.most_common(1)[0][0])
            forms += [Form(base, stem, affix) for stem in dict.fromkeys(stems)]
        return forms
