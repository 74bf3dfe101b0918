"""A PostgreSQL connection that gives up on a server which takes a request and never answers."""

from typing import Any

from psycopg import Connection, OperationalError
from psycopg.pq import TransactionStatus

_ANSWER_SECONDS = 10


class ImpatientConnection(Connection[Any]):
    """libpq has no such limit: a frozen server's kernel still acknowledges every packet."""

    def wait(self, *arguments: Any, **options: Any) -> Any:
        options.setdefault("timeout", _ANSWER_SECONDS)
        try:
            return super().wait(*arguments, **options)
        except OperationalError:
            if self.pgconn.transaction_status == TransactionStatus.ACTIVE:
                self.close()
            raise
