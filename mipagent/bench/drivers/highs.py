"""HiGHS with its default settings."""

import highspy

from mipagent.bench.drivers.stream import Stream, Task, drive


def solve(task: Task, stream: Stream) -> None:
    highs = highspy.Highs()
    highs.setOptionValue("threads", task.threads)
    highs.setOptionValue("random_seed", task.seed)
    if highs.readModel(task.model_path) == highspy.HighsStatus.kError:
        raise ValueError("HiGHS cannot read this model")
    stream.write("names", highs.getLp().col_names_)

    highs.cbMipImprovingSolution.subscribe(lambda event: stream.vector(event.data_out.mip_solution.tolist()))
    for callback in (highs.cbMipInterrupt, highs.cbMipLogging):
        callback.subscribe(lambda event: stream.bound(event.data_out.mip_dual_bound))
    highs.setOptionValue("time_limit", task.seconds_left())
    highs.run()
    _report_end(highs, stream)


def _report_end(highs: highspy.Highs, stream: Stream) -> None:
    """No callback fires for a model that has no integers or that presolve solves."""
    info, status = highs.getInfo(), highs.getModelStatus()
    if info.primal_solution_status == highspy.SolutionStatus.kSolutionStatusFeasible:
        stream.vector(highs.getSolution().col_value)
    if status == highspy.HighsModelStatus.kInfeasible:
        stream.write("infeasible")
    elif status == highspy.HighsModelStatus.kOptimal:
        is_mip = info.mip_node_count >= 0
        stream.bound(info.mip_dual_bound if is_mip else info.objective_function_value)


if __name__ == "__main__":
    drive(solve)
