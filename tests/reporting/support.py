from runner.result import store
from tests.support import make_result


def saved(folder, **fields):
    result = make_result(**fields)
    store.save(result, folder / "outputs" / result.id)
    return result, folder / "outputs" / result.id
