"""What a report says of how the responses of a wug test were coded."""

from wugless.data.experiments.trials import Trials
from wugless.page.document import Listing, Section


def coding_section(trials: Trials) -> Section:
    caption = (
        "What became of each item's final consonant, with each suffix, and what that was counted "
        "as. The outcome is empty where the coding came with the data."
    )
    return Section("Coding", [*trials.coding(), Listing(trials.outcomes(), caption)])
