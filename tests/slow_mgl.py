"""The Minimal Generalization Learner, written the obvious way: every rule against every word."""

from scipy.stats import t as student

from wugless.learners.change import parse


def widened(bounds, segment, features):
    """Bounds are {feature: (low, high)}; None is no class."""
    values = features.values[segment]
    merged = {f: (min(lo, values[f]), max(hi, values[f])) for f, (lo, hi) in bounds}
    return tuple((f, b) for f, b in merged.items() if b[0] != -1 and b != features.ranges[f])


def point(segment, features):
    return tuple((f, (v, v)) for f, v in enumerate(features.values[segment]))


def merge(side, word, features):
    literal, bounds, variable = side
    n = 0
    while n < min(len(literal), len(word)) and literal[n] == word[n]:
        n += 1
    if n == len(word):
        return word, None, n < len(literal) or bounds is not None
    if n < len(literal):
        more = len(literal) > n + 1 or bounds is not None or variable
        bounds, variable = point(literal[n], features), more
    if bounds is None or not (wider := widened(bounds, word[n], features)):
        return word[:n], None, True
    return word[:n], wider, variable or len(word) > n + 1


def fits(side, word, features):
    literal, bounds, variable = side
    if word[: len(literal)] != literal:
        return False
    rest = word[len(literal) :]
    if bounds is not None:
        if not rest or not all(lo <= features.values[rest[0]][f] <= hi for f, (lo, hi) in bounds):
            return False
        rest = rest[1:]
    return variable or not rest


def apply(change, context, word, features):
    for at in range(len(word) - len(change.old) + 1):
        end = at + len(change.old)
        sides = zip(context, (word[:at][::-1], word[end:]), strict=True)
        if word[at:end] == change.old and all(fits(s, w, features) for s, w in sides):
            return word[:at] + change.new + word[end:]
    return None


def learn(pairs, level):
    """{(change, context): (scope, hits, confidence)}"""
    features, groups, general = pairs.features, {}, []
    words = list(zip(pairs.inputs, pairs.outputs, strict=True))
    for source, product in words:
        change, at = parse(source, product)
        left, right = source[:at][::-1], source[at + len(change.old) :]
        rules = groups.setdefault(change, [])
        earlier = list(rules)
        rules.append(((left, None, False), (right, None, False)))
        for old in earlier:
            new = merge(old[0], left, features), merge(old[1], right, features)
            if new not in rules and new != (((), None, True),) * 2:
                rules.append(new)
                general.append((change, new))
    scored = {}
    for change, context in general:
        results = [(apply(change, context, source, features), product) for source, product in words]
        scope = sum(result is not None for result, _ in results)
        if hits := sum(result == product for result, product in results):
            p = (hits + 0.5) / (scope + 1)
            margin = student.ppf(level, max(scope - 1, 1)) * (p * (1 - p) / scope) ** 0.5
            scored[change, context] = scope, hits, p - margin
    return scored
