"""The profiles of a session's labels."""

from functools import lru_cache

from posmi_core.analysis.labelled import LabelledCorpus
from posmi_core.analysis.profiles.corpus_profiles import Profiles
from posmi_core.teaching.session import Session


@lru_cache(maxsize=2)
def profiles_of(session: Session) -> Profiles:
    return Profiles(LabelledCorpus.of_clusters(session.corpus, session.labels, session.names))
