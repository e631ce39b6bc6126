"""The forms that start training: of whichever models are ticked, or the paper's experiment."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.conf import settings as site
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from dashboard.comparison.tables import setting_written
from modeling.conversation.settings import ConversationSettings
from modeling.errors import InputError
from modeling.models import Model, all_models
from modeling.models.conversation import PAPER_GRID
from modeling.settings import Parameter, parameters
from worker.experiments import MAX_SEEDS, Plan, listed
from worker.models import Run
from worker.models.run import NAME_LENGTH
from worker.training import MAX_SEED, default_of

SETTING, GRID = "set-", "grid-"
NO_ENCODER = "none"  # stands for "", which here would mean the default
PRESET_TITLES = {"paper": "The paper's: exact softmax, SGD"}


class TrainForm(forms.Form):
    """A setting left empty takes each model's default, so that several models can share the form."""

    models = forms.MultipleChoiceField(
        choices=[(name, name) for name in all_models()],
        error_messages={"required": "Tick at least one model."},
    )
    name = forms.CharField(required=False, max_length=NAME_LENGTH, help_text="Optional.")
    seed = forms.IntegerField(
        required=False, min_value=0, max_value=MAX_SEED, widget=forms.NumberInput({"placeholder": 0})
    )
    seeds = forms.IntegerField(
        label="Number of seeds",
        required=False,
        min_value=1,
        max_value=MAX_SEEDS,
        widget=forms.NumberInput({"placeholder": 1}),
        help_text="Three or more show how much of a difference is luck.",
    )
    preset = forms.ChoiceField(label="Recipe", required=False)
    paper_grid = forms.BooleanField(
        label="Search the paper's grid", required=False, help_text="For each size left empty here."
    )
    drop_weak = forms.BooleanField(
        label="Drop weak sizes early", required=False, help_text="After one epoch, only the best third go on."
    )

    def __init__(self, values: QueryDict, submitted: bool) -> None:
        super().__init__(values if submitted else None)
        self.chosen = [model for name, model in all_models().items() if name in values.getlist("models")]
        presets = list(dict.fromkeys(name for model in self.chosen for name in model.presets))
        choices = [("", "Fast (default)"), *((name, PRESET_TITLES.get(name, name)) for name in presets)]
        self.fields["preset"].choices = choices  # type: ignore[attr-defined]
        self.has_presets = bool(presets)
        self.parameters = {
            name: each for model in self.chosen for name, each in parameters(model.settings).items()
        }
        for name, parameter in self.parameters.items():
            self.fields[SETTING + name] = _field(
                parameter, _default(name, self.chosen, values.get("preset", ""))
            )
        searchable = all(model.family == "conversation" for model in self.chosen)
        self.sizes = [name for name in PAPER_GRID if searchable and name in self.parameters]
        for name in self.sizes:
            hint = f"The paper tries {setting_written(list(PAPER_GRID[name]))}."
            self.fields[GRID + name] = forms.CharField(
                label=f"{self.parameters[name].title} to try", required=False, help_text=hint
            )
        self.initial = {
            name: each.widget.value_from_datadict(values, MultiValueDict(), name)
            for name, each in self.fields.items()
        }

    def clean(self) -> None:
        for name, parameter in self.parameters.items():
            try:
                if value := self.cleaned_data.get(SETTING + name):
                    parameter.parse(value)
            except InputError as error:
                self.add_error(SETTING + name, str(error))

    def plan(self) -> Plan:
        given = {key: value for key, value in self.cleaned_data.items() if value not in (None, "", [])}
        if given.get(SETTING + "encoder") == NO_ENCODER:
            given[SETTING + "encoder"] = ""
        return Plan(
            settings={
                key.removeprefix(SETTING): value for key, value in given.items() if key.startswith(SETTING)
            },
            grid={
                key.removeprefix(GRID): listed(text) for key, text in given.items() if key.startswith(GRID)
            },
            **{key: value for key, value in given.items() if key in self.declared_fields},
        )

    def sections(self) -> dict[str, Any]:
        """The fields of each part of the form, and whether a folded part holds something to see."""
        parts = {
            "basic": ["preset"] * self.has_presets
            + [SETTING + name for name, each in self.parameters.items() if not each.advanced],
            "advanced": [SETTING + name for name, each in self.parameters.items() if each.advanced],
            "grid": [*(GRID + name for name in self.sizes), "paper_grid", "drop_weak"] if self.sizes else [],
        }
        return {
            part: {
                "fields": [self[name] for name in names],
                "open": any(self[name].value() for name in names),
            }
            for part, names in parts.items()
        }


class PaperForm(forms.Form):
    """The few choices of the paper's experiment."""

    prefix = "paper"
    preset = forms.ChoiceField(
        label="Training recipe", required=False, choices=[("", "Fast"), *PRESET_TITLES.items()]
    )
    search = forms.ChoiceField(
        label="Sizes",
        required=False,
        choices=[
            ("", "Default, no search"),
            ("halved", "Grid, dropping weak sizes"),
            ("whole", "The paper's whole grid"),
        ],
        help_text="The grid has 150 trials.",
    )
    seeds = forms.TypedChoiceField(
        label="Repeats",
        coerce=int,
        required=False,
        empty_value=1,  # type: ignore[arg-type]
        choices=[(1, "One seed"), (3, "Three seeds"), (5, "Five seeds")],
    )
    epochs = forms.IntegerField(
        label="Most epochs",
        required=False,
        widget=forms.NumberInput({"placeholder": ConversationSettings().epochs}),
    )
    fused = forms.BooleanField(
        label="Also rank replies with a sentence encoder (beyond the paper; downloads it once)",
        initial=True,
        required=False,
    )

    def plan(self) -> Plan:
        given = self.cleaned_data
        settings = {} if given["epochs"] is None else {"epochs": given["epochs"]}
        return Plan(
            settings=settings | ({} if given["fused"] else {"encoder": ""}),
            preset=given["preset"],
            seeds=given["seeds"],
            paper_grid=bool(given["search"]),
            drop_weak=given["search"] == "halved",
        )


def values_of(run: Run) -> QueryDict:
    """The form filled in as it would be to train `run` again."""
    values = QueryDict(mutable=True)
    values.update({"models": run.model, "seed": str(run.seed), "name": run.name})
    for name, parameter in parameters(run.definition.settings).items():
        value = run.settings.get(name, parameter.default)
        if isinstance(value, list):
            values.setlist(SETTING + name, value if value != list(parameter.default) else [])
        elif value != parameter.default:
            values[SETTING + name] = (
                str(value).lower() if isinstance(value, bool) else str(value) or NO_ENCODER
            )
    return values


def _default(name: str, models: Sequence[Model], preset: str) -> str:
    def of(model: Model, own: Mapping[str, Parameter]) -> str:
        value = model.presets.get(preset, {}).get(name, default_of(own[name]))
        return setting_written(list(value) if isinstance(value, tuple) else value)

    found = dict.fromkeys(of(model, own) for model in models if name in (own := parameters(model.settings)))
    return " or ".join(found)


def _field(parameter: Parameter, default: str) -> forms.Field:
    shared: dict[str, Any] = {"label": parameter.title, "help_text": parameter.help, "required": False}
    names = [*site.DEIXIS_ENCODERS, NO_ENCODER] if parameter.name == "encoder" else parameter.choices
    choices = (
        [("true", "yes"), ("false", "no")] if parameter.kind == "switch" else [(name, name) for name in names]
    )
    if parameter.kind == "choices":
        shared["help_text"] = f"With none ticked: {default}. {parameter.help}"
        return forms.MultipleChoiceField(choices=choices, widget=forms.CheckboxSelectMultiple, **shared)
    if choices:
        return forms.ChoiceField(choices=[("", f"{default} (default)"), *choices], **shared)
    return forms.CharField(widget=forms.TextInput({"placeholder": default, "inputmode": "decimal"}), **shared)
