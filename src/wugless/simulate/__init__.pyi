from .corpora import corpus as corpus
from .corpora import plant_gaps as plant_gaps
