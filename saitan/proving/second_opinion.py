"""Ask the checker about an answer that only one method has proved, and record how that went."""

from collections.abc import Iterator
from functools import partial

from saitan.certificates.kinds import KINDS
from saitan.models.errors import InternalError
from saitan.models.families.function_puzzle.rules import FunctionRules
from saitan.processes.child import Ended
from saitan.processes.supervisor import Supervisor
from saitan.proving.evidence import claim_in, smallest_evidence
from saitan.proving.ledger import Ledger
from saitan.proving.lineup import CHECKER, Lineup
from saitan.proving.opinion import Opinion
from saitan.proving.standings import Standing
from saitan.solvers.engine import ENGINES, Evidence, Job


def count_again(ledger: Ledger) -> Iterator[Opinion]:
    """The second search of a puzzle from `from_rules`. It must run in the caller's process."""
    from saitan.certificates import counts
    from saitan.certificates.checker.archive import no_tick
    from saitan.certificates.checker.rejection import Rejected

    yield Opinion("searching the functions again")
    rules = ledger.puzzle.plain
    assert isinstance(rules, FunctionRules)
    (evidence,) = ledger.evidence
    claim = {"plan": ledger.plan, "length": ledger.length, "cost": ledger.cost}
    try:
        counts.confirm(rules, claim | {"evidence": evidence.keys}, no_tick)
    except Rejected as error:
        raise rules.disagreement(str(error)) from None
    yield Opinion(is_accepted=True)


class SecondOpinion:
    """The checker's part in one race. The portfolio decides when it starts and stops."""

    def __init__(self, ledger: Ledger, supervisor: Supervisor) -> None:
        self.ledger = ledger
        self.supervisor = supervisor
        self.kind: str | None = None
        """The kind of evidence that the checker's process was started for."""

    def start(self, lineup: Lineup, cores: int) -> None:
        ledger = self.ledger
        provers = {str(ENGINES[name].gives): name for name in lineup.checkable & {*ledger.provers}}
        self.kind = min(provers, key=list(KINDS).index)
        ledger.unchecked = "it did not finish"
        if self.kind == "counts":
            if ledger.evidence:  # unless a limit came just after the verdict
                self.supervisor.start(CHECKER, f"{__name__}:count_again", ledger, here=True)
            return
        from saitan.proving import checker_process  # few runs need it, and it loads NumPy

        engine = provers[self.kind]
        assert ledger.reduction
        memory_mb = self.supervisor.limits.usable_memory_mb
        job = Job(ledger.reduction.task, evidence=True, memory_mb=memory_mb, cores=cores)
        claim = self.supervisor.do("checking", partial(claim_in, ledger, self.kind))
        evidence = smallest_evidence(ledger)
        request = checker_process.Request(claim, engine, ENGINES[engine].run, job, evidence)
        self.supervisor.start(CHECKER, f"{checker_process.__name__}:run", request)

    def standing(self) -> Standing | None:
        if self.kind is None:
            return None
        is_running = CHECKER in self.supervisor.working
        return Standing(is_decided=self.ledger.checked, is_running=is_running)

    def record(self, message: Opinion | Ended) -> None:
        ledger = self.ledger
        if isinstance(message, Ended):
            if message.stop and not ledger.checked:
                ledger.unchecked = str(message.stop)
        elif message.doing:
            self.supervisor.progress(CHECKER, message.doing)
        else:
            ledger.checked, ledger.unchecked = message.is_accepted, message.failure

    def finish(self, lineup: Lineup) -> None:
        """After the race: check an invariant, which is quick, or say why nothing was checked."""
        ledger = self.ledger
        is_wanted = (
            lineup.is_adaptive and lineup.cross_check_time != 0 and not ledger.puzzle.plain.rests_on
        )
        if not is_wanted or not ledger.provers or ledger.is_cross_checked or self.kind is not None:
            return
        evidence = smallest_evidence(ledger)
        if evidence is not None and evidence.kind == "invariant":
            self._check_invariant(evidence)
        elif lineup.checkable.isdisjoint(ledger.provers):
            ledger.unchecked = f"{' and '.join(ledger.provers)} gives it no evidence here"
        else:
            ledger.unchecked = "too little time was left for it"

    def _check_invariant(self, evidence: Evidence) -> None:
        from saitan.certificates import invariant
        from saitan.certificates.checker.rejection import Rejected, require

        try:
            optimum = invariant.optimum(self.ledger.puzzle, evidence.keys["states"])
            require(optimum == self.ledger.cost, "the length claimed is not 2^n-1")
        except Rejected as error:
            raise InternalError(f"the checker rejects the invariant: {error}") from None
        self.ledger.checked = True

    def close(self) -> None:
        """Remove the files left by a process that was stopped in the middle of an LRAT proof."""
        if self.kind == "lrat" and not self.ledger.checked:
            from saitan.solvers.bounded.cpsat import lrat

            lrat.remove_leftovers()
