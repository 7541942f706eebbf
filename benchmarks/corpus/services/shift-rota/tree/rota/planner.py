"""Who works which shift."""

from .rules import violations


class Refused(Exception):
    def __init__(self, worker_id, reasons):
        super().__init__(f"{worker_id}: {', '.join(reasons)}")
        self.reasons = reasons


class Rota:
    def __init__(self, workers):
        self._workers = {worker.id: worker for worker in workers}
        self._held = {worker.id: [] for worker in workers}

    def check(self, worker_id, shift):
        return violations(self._workers[worker_id], self._held[worker_id], shift)

    def assign(self, worker_id, shift):
        reasons = self.check(worker_id, shift)
        if reasons:
            raise Refused(worker_id, reasons)
        self._held[worker_id].append(shift)

    def release(self, worker_id, shift):
        self._held[worker_id].remove(shift)

    def shifts_of(self, worker_id):
        return sorted(self._held[worker_id], key=lambda shift: shift.starts_at)

    def paid_hours(self, worker_id):
        return sum(shift.paid_hours for shift in self._held[worker_id])

    def fill(self, shift):
        """Give the shift to the free worker with the fewest hours, if there is one."""
        free = [worker_id for worker_id in self._workers if not self.check(worker_id, shift)]
        if not free:
            return None
        chosen = min(free, key=lambda worker_id: (self.paid_hours(worker_id), worker_id))
        self.assign(chosen, shift)
        return chosen
