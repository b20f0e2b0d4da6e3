"""Network Theory (Bybee 1985, 2001) as Kapatsinski (2010, §4.1) applies it."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from wugless.data.pairs.pairs import Pairs
from wugless.data.pairs.reading import as_pairs
from wugless.data.phonology.segments import UNSPECIFIED, Word
from wugless.data.tables.table import TableSource
from wugless.errors import InputError
from wugless.learners.affixation import Form
from wugless.learners.grammar import Details, Distribution, Grammar, check_temperature, normalized

type Setting = tuple[int, ...]  # the context features of the penultimate segment; () is any


@dataclass(frozen=True, kw_only=True)
class Schemas:
    """Product-oriented schemas, weighted by type frequency, against paradigm uniformity.

    An affix s has a schema 'ends in E + s' for the stem endings E that it brings about, such as
    {tʃ, dʒ}i, and the general schema 'ends in s'. N(schema) counts the outputs for which it is
    the most specific one. Kapatsinski (2010) gives no formula for the choice; this is ours:

        support(candidate) = N(its schema) · u(x)^uniformity

    where u = 1 for an unchanged stem. For a change to the final segment x, u(x) = r(x)/r(X), at
    most 1: r = (changed + ½)/(words + 1), and X pools the segments seen to change.

    Parameters
    ----------
    conditional
        If true, schemas ('if it ends in s, then E comes before') only divide an affix's share among
        stems. That share is then (n(x, s) + N(s)/N)/(n(x) + 1), from words that end in x.
    uniformity
        The power on u. With 0, every consonant changes alike.
    context
        Features of the penultimate segment. Schemas are counted within each of their values.
    temperature
        An output's probability is proportional to support^(1/temperature).

    References
    ----------
    Bybee (1985, 2001), as applied by Kapatsinski (2010), Laboratory Phonology 1, §4.1.
    """

    conditional: bool = False
    uniformity: float = 1.0
    context: tuple[str, ...] = ()
    temperature: float = 1.0

    def __post_init__(self) -> None:
        if not 0 <= self.uniformity < math.inf:
            raise InputError(f"The uniformity must be 0 or more, not {self.uniformity}.")
        check_temperature(self.temperature)

    def learn(self, pairs: Pairs | TableSource, *, seed: int | None = None) -> SchemaGrammar:
        """Count the schemas in some pairs.

        Parameters
        ----------
        pairs
            `Pairs`, or a file or DataFrame of them.
        seed
            Ignored, since nothing is drawn at random.
        """
        return SchemaGrammar(as_pairs(pairs), self)


class Schema(NamedTuple):
    """Outputs end in one of `endings`, then the affix. With no endings, in the affix."""

    endings: tuple[Word, ...]
    affix: Word


class SchemaGrammar(Grammar):
    """Counted schemas. `predict` adds each output's `support` and `schema`.

    Parameters
    ----------
    pairs
        The words to learn from.
    learner
        The settings.
    """

    def __init__(self, pairs: Pairs, learner: Schemas) -> None:
        super().__init__(pairs, learner.temperature)
        self.learner = learner
        self._context = [pairs.features.index(name) for name in learner.context]
        self._specific: dict[tuple[Word, Word], Schema] = {}
        for affix, changes in self.affixation.changes.items():
            made = {(len(old) == len(new) == 1, new) for old in changes for new in changes[old]}
            finals = Schema(tuple(new for single, new in sorted(made) if single), affix)
            for single, new in sorted(made):
                self._specific[new, affix] = finals if single else Schema((new,), affix)
        forms = self.affixation.forms
        self._counts: dict[Setting, Counter[Schema]] = defaultdict(Counter)
        self._affixes: dict[str, Counter[Word]] = defaultdict(Counter)
        for form in forms:
            self._affixes[form.base[-1]][form.affix] += 1
            for setting in dict.fromkeys([(), self._setting(form)]):
                self._counts[setting][self._schema(form)] += 1
        self._changed = Counter(f.base[-1] for f in forms if f.changed and len(f.endings[0]) == 1)
        changeable = sum(self._affixes[final].total() for final in self._changed)
        self._usual_rate = (self._changed.total() + 0.5) / (changeable + 1)

    def yielding(self, final: str) -> float:
        """u(x): how readily a final segment gives way, from 0 to 1.

        Parameters
        ----------
        final
            The segment x. One that ends no known word acts like the nearest that does.
        """
        final = self._seen(final)
        rate = (self._changed[final] + 0.5) / (self._affixes[final].total() + 1)
        return min(1.0, rate / self._usual_rate)

    def support(self, words: Sequence[Word]) -> list[Distribution]:
        return [{output: s for output, (s, _) in self._rivals(word).items()} for word in words]

    def schemas(self) -> pd.DataFrame:
        """Each schema's type frequency, and its `share` of the outputs with that affix."""
        rows = []
        for setting, counts in self._counts.items():
            totals: Counter[Word] = Counter()
            for schema, count in counts.items():
                totals[schema.affix] += count
            context = self._describe(setting)
            for schema, count in counts.most_common():
                affix = self.affixation.label(schema.affix)
                share = count / totals[schema.affix]
                rows.append((self._write(schema), context, affix, count, share))
        columns = ["schema", "context", "affix", "types", "share"]
        return self.labelled(pd.DataFrame(rows, columns=columns))

    def faithfulness(self) -> pd.DataFrame:
        """Paradigm uniformity: for each final segment, its words, those it changes in, and u."""
        rows = [
            (x, n.total(), self._changed[x], self.yielding(x)) for x, n in self._affixes.items()
        ]
        frame = pd.DataFrame(rows, columns=["segment", "words", "changed", "yielding"])
        return self.labelled(frame.sort_values("yielding", ascending=False, ignore_index=True))

    def _details(self, words: Sequence[Word]) -> list[Details]:
        return [
            {o: {"support": s, "schema": self._write(schema)} for o, (s, schema) in rivals.items()}
            for rivals in map(self._rivals, words)
        ]

    def _rivals(self, word: Word) -> dict[Word, tuple[float, Schema]]:
        by_affix: dict[Word, Distribution] = defaultdict(dict)
        schemas = {}
        forms = self.affixation.candidates(word)
        final = forms[0].base[-1]
        counts = self._counts.get(self._setting(forms[0])) or self._counts[()]
        for form in forms:
            schema = self._schema(form)
            support = float(counts[schema])
            if form.changed:
                if not schema.endings or schema == self._schema(form._replace(stem=form.base)):
                    continue  # the change satisfies no schema that the base does not
                if len(form.endings[0]) == 1:
                    support *= self.yielding(final) ** self.learner.uniformity
            if support:
                output = self.affixation.join(form)
                by_affix[form.affix][output] = support
                schemas[output] = schema
        if self.learner.conditional:
            own = self._affixes[self._seen(final)]
            overall = self.affixation.affixes
            for affix, stems in by_affix.items():
                share = (own[affix] + overall[affix] / len(self.pairs)) / (own.total() + 1)
                by_affix[affix] = {output: share * p for output, p in normalized(stems).items()}
        return {o: (s, schemas[o]) for stems in by_affix.values() for o, s in stems.items()}

    def _schema(self, form: Form) -> Schema:
        for start in range(len(form.stem) + 1):
            if (form.stem[start:], form.affix) in self._specific:
                return self._specific[form.stem[start:], form.affix]
        return Schema((), form.affix)

    def _seen(self, final: str) -> str:
        if final in self._affixes:
            return final
        return min(self._affixes, key=lambda seen: self.pairs.features.distance(seen, final))

    def _setting(self, form: Form) -> Setting:
        if len(form.base) < 2:
            return ()
        return tuple(self.pairs.features.values[form.base[-2]][f] for f in self._context)

    def _describe(self, setting: Setting) -> str:
        if not setting:
            return "any"
        values = zip(self._context, setting, strict=True)
        terms = [self.pairs.features.term(f, v, v) for f, v in values if v != UNSPECIFIED]
        return f"[{', '.join(terms)}]" if terms else "unspecified"

    def _write(self, schema: Schema) -> str:
        turn = self.affixation.turn
        endings = ["".join(turn(ending)) or "∅" for ending in schema.endings]
        stem = "{" + ", ".join(endings) + "}" if len(endings) > 1 else "".join(endings)
        return " ".join(turn(tuple(filter(None, ["…", stem, "".join(turn(schema.affix)), "#"]))))
