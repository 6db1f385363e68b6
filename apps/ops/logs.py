"""One JSON object a line, with the id of the run that was being worked on."""

import json
import logging
import sys

from apps.common.clock import iso


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": iso(record.created),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        # Logging is set up before models may be imported, and a process without the worker has no run.
        current_run = getattr(sys.modules.get("apps.workflows.runtime.worker"), "current_run", None)
        if current_run and (run := current_run.get(None)):
            line["run"] = run
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line, ensure_ascii=False)
