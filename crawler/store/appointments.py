"""When `logicaldoc run` means to harvest next, so that its silence can be noticed."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import datetime

from crawler.store.backends.base import Backend
from crawler.store.layout import APPOINTMENTS
from crawler.store.models import digest


@dataclass(frozen=True, slots=True, kw_only=True)
class Appointment:
    # The sites file, and the name of the table in it.
    file: str
    name: str
    site: str
    # The job's key.
    key: str
    due: datetime
    # What went wrong at the last try, if no harvest in the store tells of it; and when.
    trouble: str | None = None
    at: datetime


class Appointments:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def put(self, appointment: Appointment) -> None:
        key = digest(appointment.file, appointment.name)
        self._backend.put(APPOINTMENTS, [{"_id": key, **asdict(appointment)}])

    def keep_only(self, file: str, names: Collection[str]) -> None:
        """Drop those of tables that the file no longer has."""
        for one in self.all():
            if one.file == file and one.name not in names:
                self._backend.delete(APPOINTMENTS, {"_id": digest(file, one.name)})

    def all(self) -> list[Appointment]:
        columns = [name for name in APPOINTMENTS.columns if name != "_id"]
        return [
            Appointment(**row) for row in self._backend.select(APPOINTMENTS, {}, columns=columns)
        ]
