"""Tells what kind of prompt a text is: the program's own, a follow-up, or a yes. It knows English only."""

from __future__ import annotations

import re

MOST_WORDS = 20  # of a follow-up

_TAGS = (
    r"(?:task|subagent|system)[-_]notification|system[-_]reminder|(?:teammate|agent|cross-session)-message|channel"
    r"|hook_prompt|turn_aborted|(?:local-command|bash)-std(?:out|err)"
)
_FROM_PROGRAM = rf"(?s)<({_TAGS})(?:\s[^<>]*)?>.*?(?:</\1>|\Z)"
_GO_ON = r"continue|proceed|resume|retry|try again|go on|carry on|keep going|finish"
_YES = r"yes|yep|yeah|yup|y|(?:i )?approved?|agreed|confirmed|go ahead|go for it|do it|(?:i )?allow (?:it|that|this)"
_WEAK_YES = r"ok(?:ay)?|sure|(?:(?:that|it).?s |that is )?fine|alright|all right|sounds good"
_HOLD = r"no|nope|wait|stop|hold on|hang on"
_FILLER = r"please|thanks|thank you|now|and|then"


def own_words(prompt: str) -> str:
    """The prompt without the blocks that the program put in it."""
    return re.sub(_FROM_PROGRAM, "", prompt).strip()


def is_from_program(prompt: str) -> bool:
    """True for a turn that the program started, as when a background command ends."""
    return bool(re.match(_FROM_PROGRAM, prompt.lstrip()) and "notification" in prompt[:40]) or (
        bool(prompt.strip()) and not own_words(prompt)
    )


def only_says_continue(prompt: str) -> bool:
    return not prompt or _consists_of(f"{_GO_ON}|{_YES}|{_WEAK_YES}|{_FILLER}", prompt)


def is_follow_up(prompt: str) -> bool:
    """Whether a prompt is short, and makes sense only beside the request before it."""
    if only_says_continue(prompt):
        return True
    if len(words := prompt.split()) > MOST_WORDS or _has(r"^\W*(?:\w+\W+){0,2}(?:now|next)", prompt):
        return False
    is_added = _has(rf"^\W*(?:please )?(?:{_GO_ON}|{_YES}|{_HOLD}|also|and|but|actually|instead|same)", prompt)
    return is_added or says_yes(prompt) or (len(words) <= 5 and _has("it|that|them|those|too|again", prompt))


def holds_back(prompt: str) -> bool:
    """Whether a follow-up stops the agent or questions it, and so gives it no work."""
    return prompt.endswith("?") or _has(rf"^\W*(?:{_HOLD})", prompt)


def says_keep_it(prompt: str) -> bool:
    """Whether a prompt accepts work that was sent back. "OK" only takes note of it, and "go on" asks for more."""
    return says_yes(prompt) and _has(_YES, prompt) and not _has(_GO_ON, prompt)


def says_yes(prompt: str) -> bool:
    """Whether a prompt agrees, and neither limits that nor asks for another way."""
    if prompt.endswith("?") or _has(
        r"no|not|never|dont|\w+n['\u2019]t|but|instead|rather|without|unless|except", prompt
    ):
        return False
    if _has(r"undo|revert|restore|properly|(?:fix|change) the (?:source|code|bug)|fix (?:it|that)", prompt):
        return False
    is_short = len(prompt.split()) <= 2 * MOST_WORDS
    if is_short and _has(rf"^\W*(?:(?:{_WEAK_YES}|please)\W+)*(?:{_YES})", prompt):
        return True
    return _has(_WEAK_YES, prompt) and _consists_of(f"{_WEAK_YES}|{_FILLER}", prompt)


def _has(pattern: str, text: str) -> bool:
    return re.search(rf"(?<!\w)(?:{pattern})\b", text, re.IGNORECASE) is not None


def _consists_of(pattern: str, text: str) -> bool:
    return re.fullmatch(rf"(?:(?:{pattern})\b\W*){{1,5}}", text, re.IGNORECASE) is not None
