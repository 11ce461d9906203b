"""What the writer asks a language model, and the examples that it shows."""

from typing import NamedTuple


class Demonstration(NamedTuple):
    caption: str
    notes: str
    description: str


WRITER = (
    "You describe human motion for animators. Turn what you are given into one paragraph in the present tense about "
    '"the person". Tell the movements in the order in which they happen, and say which body part makes each. Left and '
    "right are the person's own. Notes are measured from the motion and outrank the caption: keep their every left "
    "and right, and add no body part or movement to them. Write no times, lists or headings."
)

VOICES = ("Describe it.", "Describe it briefly.", "Describe it step by step.")

DEMONSTRATIONS = (
    Demonstration(
        "someone hails a taxi",
        "0-2s: walk forward\n2-4s: raise the right hand above the head\n3-4s: turn left",
        "The person walks forward, then raises the right hand above the head. With the hand still up, they turn left.",
    ),
    Demonstration(
        "a man picks something up",
        "0-1s: step to the right\n1-2.5s: bend both knees\n1-2.5s: lean the torso forward\n"
        "1.5-2.5s: lower the left hand\n2.5-3.5s: stand up",
        "The person steps to the right. They bend both knees and lean the torso forward while lowering the left hand. "
        "Finally they stand up.",
    ),
    Demonstration(
        "a front kick",
        "0-3s: bend both elbows\n0.5-1s: lift the left knee\n1-1.5s: kick forward with the left leg\n2-3s: step back",
        "Keeping both elbows bent, the person lifts the left knee and kicks forward with the left leg. Afterwards "
        "they step back.",
    ),
)

PLANNER = (
    "You direct a mime. Given a situation, list the body movements that act it out, in order, in one sentence. "
    "Give two to four. Each is a few plain words about the body alone, with no objects, feelings or speech."
)

# A small model loops when it lists on separate lines, and keeps closer to a situation that it has just repeated.
SITUATION_QUESTION = "{}. What does the body do?"
SITUATION_LINK = ", so: "
SITUATIONS = {
    "Dropped a coin": "bend forward, reach down with the right hand, then stand up straight.",
    "Late for the train": "walk forward quickly, run forward, then jump forward.",
    "Freezing at a bus stop": "cross the arms, rub the hands together, then stomp the feet.",
    "Sees an old friend across the street": "wave the right hand, walk forward, then spread both arms wide.",
    "A ball flies at your face": "raise both hands to the face, crouch down, then step back.",
    "The end of a stage show": "step forward, bow deeply, then wave both hands.",
    "Crossing a narrow plank": "spread both arms wide, walk forward slowly, then lean to the left.",
    "Scored the winning goal": "jump up, raise both arms above the head, then run in a circle.",
    "Worn out after a long shift": "stretch both arms, walk forward slowly, then sit down.",
}

CRITERIA = {
    "detail accuracy": "the key details are right, and none is invented or missing",
    "body part coverage": "the body parts that move are named, and specifically",
    "temporal logic": "the order and continuity of the movements are right",
    "naturalness": "the language is fluent",
    "clarity": "it is precise enough for a coach, a therapist or an animator to work from",
}

JUDGE = (
    "You grade a description of a human motion against the evidence given with it. Score each criterion with a whole "
    "number from 1 (worst) to 10 (best).\n"
    + "".join(f"- {name}: {meaning}\n" for name, meaning in CRITERIA.items())
    + 'Answer with five lines of the form "criterion: score" and nothing else.'
)

REVISER = (
    "You revise a timed plan of body movements. Make it do what the wanted lines say, at their times. Change or drop "
    "only what conflicts with them, and keep the rest. Reply with the whole plan, one line a span, and nothing else."
)
# A plan, what is wanted of it, and the revised plan.
REVISION = (
    "0-2s: sidestep to the left, wave the right hand\n2-4s: turn right\n3-4s: both hands at chest height",
    "0-4s: keep the right hand on the hip",
    "0-4s: right hand on the hip\n0-2s: sidestep to the left\n2-4s: turn right\n3-4s: left hand at chest height",
)
