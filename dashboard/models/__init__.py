from dashboard.models.review import Answer, Rater, Study
from dashboard.models.token import Token

__all__ = ["Answer", "Rater", "Study", "Token"]
