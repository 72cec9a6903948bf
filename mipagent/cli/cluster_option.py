"""`--cluster`, and where the work is done with and without it. Only this module leads to the cluster's code."""

import contextlib
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from mipagent.capacity import usable_cores
from mipagent.wording import count

if TYPE_CHECKING:
    from mipagent.bench.runner import Site
    from mipagent.workers.pool import MakePool

cluster = click.option(
    "--cluster", metavar="ADDRESS", help="Do the work on the Dask cluster with this scheduler, such as tcp://head:8786."
)


def pool_maker(options: dict[str, Any]) -> "MakePool":
    """For the options that were given. On a cluster, `--threads` has no default: it then takes all that there is."""
    from mipagent.workers.pool import Pool

    if "cluster" not in options:
        return Pool
    if options.get("baseline"):
        raise click.UsageError("--baseline cannot go with --cluster: a plain solver has no way to use the same cores")
    from mipagent.cluster.pool import on_cluster

    return on_cluster(options["cluster"], options.get("threads"))


def open_site(
    address: str | None, threads: int | None, say: Callable[[str], None], deadline: float = math.inf
) -> tuple["Site", int]:
    """Where jobs run until the command ends, and the cores of each. `deadline` is a `time.monotonic()`."""
    from mipagent.bench.runner import HERE

    if address is None:
        cores = usable_cores()
        if threads and threads > cores:
            say(f"each job gets {count(cores, 'core')}, which is all that this machine has")
        return HERE, min(threads or cores, cores)
    from mipagent.cluster.site import ClusterSite

    site = click.get_current_context().with_resource(contextlib.closing(ClusterSite(address, say)))
    return site, site.threads(threads, deadline)
