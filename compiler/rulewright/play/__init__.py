"""Fights: one played at the table, as a value, and many played to see who wins."""

from rulewright.play.encounter import Encounter, Mistake, encounter_names
from rulewright.play.fight import Fight
from rulewright.play.replay import Question
from rulewright.play.status import Status

__all__ = ["Encounter", "Fight", "Mistake", "Question", "Status", "encounter_names"]
