import re
from contextlib import contextmanager

from benchmarks.site import running


@contextmanager
def running_demo(folder, **environment):
    with running(folder, "demo", **environment) as site:
        greeting = "".join(site.process.stdout.readline() for _ in range(3))
        site.username, site.password, site.student_link = re.findall(r": +(\S+)", greeting)
        yield site
