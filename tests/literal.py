"""Equations 1 to 15 with every variable and row written out: the oracle for the fast model.

It shares no code with `ilp_eci.constraints`, and derives the sets F and M for itself.
"""

from itertools import combinations, product

import pulp

from ilp_eci.options import FamilyName
from ilp_eci.structure import Sense


def spanning(relation):
    return {(min(i, j), max(i, j)) for i, j in product(relation.arg1, relation.arg2) if i != j}


def mappable_pairs(structure):
    d, chain = structure.sentences.tolist(), structure.chains.tolist()
    pairs = list(combinations(range(len(d)), 2))
    meeting = {frozenset((chain[i], chain[j])) for i, j in pairs if d[i] == d[j]}
    return {(i, j) for i, j in pairs if frozenset((chain[i], chain[j])) in meeting}


def contingent_pairs(structure, families):
    relations = structure.relations if FamilyName.DISCOURSE in families else ()
    return {
        pair
        for relation in relations
        if relation.sense in (Sense.CAUSE, Sense.CONDITION)
        for pair in spanning(relation)
    }


class LiteralModel:
    def __init__(self, scores, structure, families, k):
        self.problem = pulp.LpProblem("literal", pulp.LpMaximize)
        self.structure, self.k = structure, k
        self.d = structure.sentences.tolist()
        self.mentions = range(len(self.d))
        self.pairs = list(combinations(self.mentions, 2))
        self.contingent = contingent_pairs(structure, families)
        self.variable_count = 0
        self.x = {}
        for i, j in self.pairs:
            self.x[i, j] = self.x[j, i] = self.binary()
        p = dict(zip(self.pairs, map(float, scores), strict=True))
        self.theta = [p[e] * self.x[e] + (1 - self.x[e]) * (1 - p[e]) for e in self.pairs]  # 1
        self.constant = sum(1 - value for value in p.values())

        if FamilyName.MAIN_EVENT in families:
            self.main_event()
        if FamilyName.LOCALITY in families:
            self.favour([i for i in self.mentions if self.d[i] == min(self.d)], k.f)  # 7, 8a
        if FamilyName.SYNTACTIC in families:
            self.favour([i for i in self.mentions if structure.syntactic[i]], k.s)  # 9, 10a
        if FamilyName.LOCALITY in families or FamilyName.SYNTACTIC in families:
            self.distance()
        if FamilyName.DISCOURSE in families:
            self.discourse()
        if FamilyName.COREFERENCE in families:
            self.coreference()
        self.problem += pulp.lpSum(self.theta)  # 2

    def count(self, highest=None):
        self.variable_count += 1
        return self.problem.add_variable(f"v{self.variable_count}", 0, highest, pulp.LpInteger)

    def binary(self):
        return self.count(highest=1)

    def main_event(self):
        main, x, d, k = self.structure.main.tolist(), self.x, self.d, self.k
        for i in self.mentions:
            for same, k_m, k_n in (True, k.m1, k.n1), (False, k.m2, k.n2):
                others = [j for j in self.mentions if j != i and (d[i] == d[j]) == same]
                bound = self.count()
                if main[i]:
                    self.problem += pulp.lpSum(x[i, j] for j in others) >= bound  # 4
                    self.theta.append(k_m * bound)  # 3
                else:
                    minor = [x[i, j] for j in others if j > i and not main[j]]
                    self.problem += pulp.lpSum(minor) <= bound  # 5
                    self.theta.append(-k_n * bound)  # 3
        for a, b, c in combinations(self.mentions, 3):
            if not {(a, b), (b, c), (a, c)} <= self.contingent:
                self.problem += x[a, b] + x[b, c] + x[a, c] <= 2 + main[a] + main[b] + main[c]  # 6

    def favour(self, members, weight):
        for i in members:
            b = self.count()
            self.problem += pulp.lpSum(self.x[i, j] for j in self.mentions if j != i) >= b
            self.theta.append(weight * b)

    def distance(self):
        mappable = mappable_pairs(self.structure)
        for i, j in self.pairs:
            leak = self.binary()
            self.problem += self.x[i, j] <= leak + int((i, j) in mappable)  # 8b, 10b
            self.theta.append(-self.k.f * abs(self.d[i] - self.d[j]) * leak)  # 7

    def discourse(self):
        for relation in self.structure.relations:
            pairs = spanning(relation)
            if relation.sense is Sense.COMPARISON:
                pairs -= self.contingent
            if not pairs:
                continue
            total = pulp.lpSum(self.x[pair] for pair in sorted(pairs))
            if relation.sense is Sense.COMPARISON:
                self.problem += total <= 0  # 11
            elif relation.sense is Sense.TEMPORAL:
                t = self.count()
                self.problem += total >= t  # 11
                self.theta.append(self.k.t * t)  # 12
            else:
                self.problem += total >= 1  # 11

    def coreference(self):
        x, chain = self.x, self.structure.chains
        for i, j in self.pairs:
            if chain[i] != chain[j]:
                continue
            c3 = self.binary()
            self.problem += x[i, j] <= c3  # 13
            self.theta.append(-(1 - self.k.c) * c3)  # 15
            for other in self.mentions:
                if other not in (i, j):
                    c1, c2 = self.binary(), self.binary()
                    self.problem += x[i, other] + (1 - x[j, other]) <= 1 + c1  # 14
                    self.problem += (1 - x[i, other]) + x[j, other] <= 1 + c2  # 14
                    self.theta.append(-self.k.c * (c1 + c2))  # 15

    def optimum(self, solver=None):
        """The best objective, less that of choosing no links."""
        if not self.pairs:
            return 0.0
        self.problem.solve(solver or pulp.HiGHS(msg=False, gapRel=0, gapAbs=0))
        terms = self.problem.objective.items()
        value = sum(weight * (variable.varValue or 0) for variable, weight in terms)
        return value + self.problem.objective.constant - self.constant
