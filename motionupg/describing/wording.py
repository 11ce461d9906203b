"""The ways to say each family, in the notation of `grammar`.

`#` is the side and `%` the other one, `@` is "the", "your", "their" or nothing, and `$name` is one of `MACROS` or
`LIMBS`. Each family has clauses, which can follow a subject, and may have fragments, which cannot. An alternative
that is written twice is drawn twice as often.
"""

from motionupg.describing.everyday_wording import EVERYDAY_CLAUSES, EVERYDAY_FRAGMENTS

# For one side and for both. The first alternative is the plain one.
LIMBS = {
    noun: (
        f"{{@ # {noun}|@ # {noun}|@ # {noun}|@ # {noun}|@ # {noun}|@ # {noun}|# {noun}|# {noun}|"
        f"{{{{only|just}} @ # {noun}|the {noun} on the # {{side|}}|@ # {noun}}}}}",
        f"{{both {plural}|both {plural}|both {plural}|@ {plural}|@ {plural}|"
        f"{{both of @ {plural}|both @ {plural}|@ two {plural}|@ left and right {plural}|each {noun}}}}}",
    )
    for noun in ("hand", "arm", "elbow", "wrist", "fist", "foot", "leg", "knee", "heel", "thigh")
    for plural in ["feet" if noun == "foot" else noun + "s"]
}

MACROS = {
    "upper": "{$hand|$arm}",
    "lower": "{$foot|$leg|$leg}",
    "raise": "{raise~|raise~|raise~|lift~|lift~|{elevate~|hoist~|raise~ up|lift~ up|put~ up|hold~ up|bring~ up}}",
    "hold": "{hold~|keep~|put~|bring~|move~|raise~|lift~}",
    "extend": "{extend~|stretch~|hold~|extend~|stick~|put~|raise~|lift~}",
    "forward": "{forward|forward|forward|forwards|ahead|straight ahead|{straight {forward|}|onward|"
    "to the front|straight on|frontward|dead ahead}}",
    "backward": "{backward|backward|backwards|backwards|back|in reverse|{to the rear|straight back|rearward|"
    "in a backward direction}}",
    "way": "{#|#|to the #|to the #|to @ #|{toward|towards} the #|{#ward|#wards|to the # side|over to the #|"
    "to @ # side|to the #-hand side|off to the #}}",
    "about": "{$way|$way|$rotation}",
    "high": "{overhead|over @ head|above @ head|above @ head|{up|} high|{up|high|} {in|into} the air|straight up|"
    "{all the way up|high above @ head|skyward|upward|upwards|aloft|way up}|{up|} {to|toward|"
    "towards} the {ceiling|sky}}",
    "front": "{forward|forward|forwards|in front|out in front|ahead|to the front|straight ahead|in front of @ body}",
    "aside": "{out to the side|out to the side|to the side|sideways|out sideways|out wide|{outward|outwards|"
    "off to the side}|laterally}",
    "floor": "the {floor|ground}",
    "spot": "{in place|in place|on the spot|{in one spot|in one place|in the same spot}}",
    "torso": "{@ torso|@ upper body|@ body|@ trunk|@ chest}",
    "slowly": "{slowly|slowly|at a slow pace|leisurely|{unhurriedly|at a leisurely pace|at low speed}|{very|"
    "really|nice and} slowly}",
    "quickly": "{quickly|fast|briskly|{rapidly|swiftly|speedily}|{at a fast pace|at speed}|{in a hurry|"
    "hurriedly|in a rush}}",
    "bit": "{slightly|a little|a bit|gently|{a little bit|a touch|somewhat|a tad}}",
    "jump": "{jump~|jump~|jump~|leap~|hop~|{spring~|bound~|do~ a jump}}",
    "walk": "{walk~|walk~|walk~|walk~|go~|move~|{stroll~|step~|stride~|pace~|proceed~|travel~}}",
    "steps": "take~ {a few|some|several|} steps",
    "turn": "{turn~|turn~|turn~|rotate~|pivot~|{swivel~|turn~ @ body|make~ a turn|change~ direction}}",
    "bend": "{bend~|bend~|lean~|{tilt~|tip~|bend~|lean~} $torso}",
}

# For the families in which the side is a direction of rotation, seen from above.
ROTATIONS = {"left": "{counterclockwise|counter-clockwise|anticlockwise}", "right": "clockwise"}

_USUAL_CLAUSES = {
    "leap": "{leap~|jump~|bound~} {far|a long way|} $forward|do~ a {long|big|running} jump {forward|}",
    "jump_forward": "$jump $forward|$jump $forward|$jump $forward|{do~|make~} a {forward|broad} jump",
    "jump_backward": "$jump $backward|$jump $backward|$jump $backward|do~ a backward {jump|hop}",
    "jump_sideways": "$jump {sideways|||} $way",
    "run": "{run~|run~|run~|sprint~|{dash~|race~|rush~|charge~|bolt~}} {$forward|$forward|$quickly|$forward $quickly|}|"
    "{run~|run~ $forward|{move~|go~} $forward very fast|run~ at full speed}",
    "jog": "{jog~|jog~|trot~|run~} {$forward|$forward|}|{jog~ $forward|run~ {$forward|} $slowly|go~ for a jog}",
    "crawl": "crawl~ {$forward|$forward|} {on all fours|on @ hands and knees|along $floor|||}",
    "walk_slowly": "$walk $forward $slowly|slowly $walk $forward|walk~ $slowly|{amble~|creep~|stroll~} $forward|"
    "{walk~ $forward|take~ slow steps $forward}",
    "walk_briskly": "walk~ {$forward|} $quickly|{quickly|briskly} walk~ $forward|{stride~|hurry~|march~} $forward|"
    "walk~ $forward",
    "walk": "$walk $forward|$walk $forward|walk~ $forward|"
    "{walk~|walk~|$steps $forward|advance~|walk~ {normally|casually|along|in a straight line}|head~ $forward}",
    "step_forward": "{step~|take~ {a|one} step|move~|walk~} $forward",
    "move_forward": "{shift~|move~|go~} $forward",
    "jog_backward": "{jog~|run~|trot~} $backward|{jog~|run~} $backward|{backpedal~|back~ away $quickly}",
    "walk_backward": "$walk $backward|walk~ $backward|walk~ $backward|$steps $backward|"
    "{back~ up|back~ away|back~ off|retreat~|reverse~|backpedal~}",
    "step_backward": "{step~|step~|take~ {a|one} step|move~|walk~} $backward|{step~ $backward|back~ up|retreat~}",
    "move_backward": "{shift~|move~|go~} $backward",
    "sidestep": "{sidestep~|side step~|step~|step~|shuffle~|move~|{slide~|strafe~|take~ a step|go~|scoot~}} $way|"
    "{step~|walk~|walk~|move~|shuffle~} {sideways $way|sideways $way|$way sideways|$way}",
    "move_sideways": "{shift~|move~|go~} {sideways||} $way",
    "jog_in_place": "{jog~|run~} $spot",
    "march": "{step~|march~|walk~} $spot",
    "stand_still": "{stand~|stand~|stay~|remain~|keep~} {still|still|motionless|{completely|perfectly} still}|"
    "{stand~|stand~ $spot|stand~ {idle|there|quietly}|{pause~|wait~|rest~|stop~|freeze~|hold~ still|do~ nothing}}",
    "spin": "{spin~|spin~|twirl~|whirl~|rotate~} {around|} {$way|$rotation}|{do~|make~} a full {turn|spin} $way|"
    "spin~ {around|}",
    "turn_around": "{turn~|turn~|spin~|pivot~} {around|around|round|180 degrees} {$way|$way|$rotation}|"
    "{turn~ around|turn~ $way|{do~|make~} a {half turn|u-turn} $way}",
    "turn": "$turn $way|$turn $way|turn~ $way|"
    "{$turn $rotation|{make~|take~|do~} a # turn|turn~ to face {the|} #|face~ $way}",
    "veer": "{curve~|veer~|bear~|arc~|circle~} $way|turn~ {gradually|$bit} $way|{curve~|circle~} $rotation",
    "lie": "{lie~|lie~|lay~} {down|down|flat|} on $floor|{lie~|lay~} down|{lie~ flat|stretch~ out on $floor}",
    "all_fours": "{get~|go~|stay~} {down|} on {all fours|@ hands and knees}",
    "sit_floor": "{sit~|sit~ down|take~ a seat} on $floor|{sit~ {down|} on $floor|sit~ down}",
    "kneel": "kneel~ {down|down|on $floor||}|{kneel~ down|{get~|go~|drop~} down on {a knee|@ knee}|take~ a knee}",
    "sit": "sit~ {down|down|}|{sit~ {down|} {on|in} a {chair|seat}|take~ a seat|{stay~|remain~} seated|sit~ down}",
    "crouch": "{crouch~|squat~} {down|down|low|down low||}|{crouch~|squat~} {down|}|"
    "{duck~ {down|}|{get~|drop~|sink~|stay~} {down|} low|{do~|hold~} a {deep|} squat|"
    "{drop~|go~|sink~|lower~} {down|} into a {crouch|squat}|hunker~ down|lower~ @ {body|hips} {to $floor|}}",
    "jump": "jump~|$jump {up|up|upward|straight up|{up|} {in|into} the air|off $floor|high}|"
    "{jump~ $spot|jump~ with both feet|jump~ up and down|do~ a {vertical|} jump|jump~ up}",
    "near_floor": "{get~|go~|stay~} {down|} {near|close to} $floor",
    "climb_up": "{climb~|step~|go~|walk~} up {|a step|the stairs|the steps}|{ascend~|go~ upstairs|climb~}",
    "climb_down": "{climb~|step~|go~|walk~} down {|a step|the stairs|the steps}|{descend~|go~ downstairs}",
    "elevated": "{stay~|keep~} {up|} on a {platform|step|raised surface}",
    "flight": "{lift~|get~} both feet off $floor|go~ airborne",
    "get_up": "{stand~|stand~|get~|rise~|come~} {up|up|back up|up again}|{stand~ up|rise~|{get~|rise~} to @ feet|"
    "straighten~ up|return~ to standing}",
    "perch": "{sit~|perch~} on a {stool|high seat|high chair}",
    "bounce": "{bounce~|hop~|bob~} {lightly|gently|up and down|on both feet}|do~ a {small|little} {hop|jump}",
    "hop": "{hop~|hop~|jump~|bounce~} {up and down|||} on {@|} # {foot|leg}",
    "bend_sideways": "$bend {sideways|far|over|||} $way|{$bend $way|do~ a side {bend|stretch} $way}",
    "bend_backward": "{$bend|arch~} {far|} {back|backward|backwards}",
    "bend_down": "{bend~|bend~|stoop~|fold~|lean~} {all the way down|down low|down|over|far forward|"
    "{down|over} {to|toward} $floor|down {to|toward} @ {toes|feet}}|{bend~ {over|down|forward}|bow~ {deeply|low}}",
    "bend_forward": "$bend {forward|forward|forwards|over} {at the {waist|hips}|||}|"
    "{bow~|take~ a bow|stoop~|hunch~ over|hinge~ at the hips|bend~ at the waist|bend~ {over|down|forward}}",
    "slump": "lower~ $torso",
    "lean_sideways": "{lean~|lean~|tilt~|{lean~|tilt~} $torso|sway~} {$bit|||} $way",
    "lean_backward": "{lean~|lean~|{lean~|tilt~} $torso} {back|backward|backwards} {$bit||}",
    "lean_forward": "$bend {forward|forwards} $bit|slightly $bend forward",
    "hand_over_neck": "{keep~|hold~} $upper {higher than|above} @ neck",
    "wave_high": "wave~ {with|||} $upper {$high|$high|}|wave~ {hello|goodbye|hi|to someone|} with $upper|"
    "{$raise $upper and wave~|wave~ $upper {from side to side|back and forth} $high}",
    "hand_on_head": "{put~|place~|rest~|hold~|keep~} $hand {on|on top of|to} @ head|touch~ @ head with $hand",
    "hand_overhead": "$raise $upper $high|{$hold|$extend|throw~|point~} $upper {$high|$high|up}|$raise $upper|"
    "{$raise $upper|{raise~|lift~} $upper up|reach~ {up|$high|for the {sky|ceiling}} with $upper|"
    "with $upper reach~ $high}",
    "hand_head_high": "{$raise|$hold} $upper {to|up to|at} {head|eye|face} {height|level}|"
    "{$raise|$hold} $hand {beside|next to|level with} @ head|$raise $upper above @ shoulder",
    "hand_level": "{keep~|hold~} $upper level with @ {body|chest}",
    "arm_pump": "pump~ $arm",
    "punch": "{punch~|punch~|jab~|strike~} {$front||} with {$hand|$fist|$arm}|"
    "{throw~|throw~|do~|deliver~} a {punch|jab} with {$hand|$fist|$arm}|"
    "{{thrust~|punch~} $fist $front|throw~ a $sided {punch|jab}|punch~ the air with $hand}",
    "wave": "wave~ {with|} $upper|wave~ {hello|goodbye|hi|at someone|} with $hand|"
    "{wave~ $upper {from side to side|back and forth}|give~ a wave with $hand|greet~ someone with $hand|"
    "give~ a $sided wave}",
    "hand_at_face": "$hold $hand {to|up to|near} @ {face|face|mouth|chin}|touch~ @ {face|face|chin} with $hand",
    "arm_out": "$extend $arm $aside|$extend $upper $aside {at shoulder {height|level}||}|"
    "{{spread~|open~} $arm {out|wide|}|{reach~|point~} $aside with $upper|{stretch~|hold~} out $arm $aside}",
    "reach": "{reach~|reach~|point~} {$front|$front|out} with $upper|$extend $upper $front|"
    "{$extend $arm $front|{hold~|stretch~|reach~} out $upper {$front|}|push~ $hand $front}",
    "hand_chest": "{$hold|$raise} $upper {to|at|up to} chest {height|level}|"
    "$hold $hand {in front of|up to|near} @ chest|"
    "{$raise $upper {halfway|partway|chest high}|{hold~|keep~} $hand at chest {height|level}}",
    "hand_lower": "{lower~|lower~|drop~} $upper {again|to @ side|||}|{bring~|put~|let~|move~} $upper {back||} down",
    "foot_high": "{keep~|hold~} $foot {high|well} {off|above} $floor",
    "kick_side": "kick~ $lower $aside|kick~ $aside with $lower|{do~|throw~} a side kick with $lower|kick~ with $lower",
    "kick": "kick~ {$front|out|high|something||||} with $lower|kick~ $lower {$front|out|up|}|"
    "{{do~|throw~|give~|perform~} a {front|high||} kick with $lower|do~ a # {leg|foot|} kick|"
    "swing~ $leg {up|forward} in a kick|kick~ using $lower|with $lower kick~ {$front|}}",
    "leg_out": "{$raise|$extend|swing~} $leg $aside|{$raise $leg $aside|$raise $lower}",
    "leg_forward": "{$raise|$extend} $leg $front|$raise $lower {up|high|off $floor|}",
    "knee_lift": "$raise $knee {high|to @ {chest|waist}|toward @ chest|||}|{bring~|pull~|draw~|lift~|hold~} $knee up|"
    "$raise $lower {off $floor|high|in the air||}",
    "leg_back": "{$raise|$extend|swing~|kick~} $leg {behind|back|backward|backwards|behind @ body}",
    "heel_up": "{lift~|kick~|flick~|bring~} {$heel|$foot} {up behind|back|up at the back}",
    "foot_up": "$raise $lower {up|off $floor|high||}|pick~ up $foot",
    "kick_low": "{kick~ low|{do~|give~} a {low|small} kick} with $lower",
    "clap": "clap~ {@ hands|@ hands|@ hands together|both hands||}|{clap~|applaud~}",
    "arms_crossed": "{cross~|fold~} {@|both} arms {over @ chest|in front||}",
    "hands_together": "{hold~|put~|bring~|keep~|press~} {@|both} {hands|hands|palms} together|{clasp~|join~} @ hands",
    "hand_on_hip": "{put~|place~|rest~|keep~|hold~} $hand on @ {hip|hips|waist}",
    "hand_behind": "{put~|place~|keep~|hold~} $upper behind @ back",
    "arm_swing": "swing~ $arm {back and forth|forward and back|}",
    "elbow_bent": "{bend~|flex~} {$elbow|$elbow|$arm|$arm at the elbow}|keep~ {$elbow|$arm} bent",
    "balance": "{stand~|balance~} on {@|only @|} # {foot|leg}|{hold~|keep~} @ % {foot|leg} off $floor",
    "knees_bent": "{bend~|flex~} {@|both|at the} knees {$bit||}|{keep~ @ knees bent|{squat~|crouch~} $bit}",
    "feet_apart": "{stand~ with|keep~|plant~} @ {feet|legs} {wide|} apart|{spread~ @ {feet|legs}|take~ a wide stance}",
    "twist": "{twist~|twist~|rotate~|turn~} {@ torso|@ upper body|@ shoulders} $way|twist~ {at the waist|} $way",
    "look_down": "look~ {down|downward|{down|} at $floor|at @ feet}|{lower~|bow~|drop~|hang~} @ head|tilt~ @ head down",
    "look_up": "look~ {up|upward|{up|} at the {sky|ceiling}}|{tilt~|tip~} @ head {back|up}",
    "head_sideways": "{look~|look~|glance~} $way|{turn~|turn~|tilt~} @ head $way",
    "arm_down": "{keep~|keep~|hold~} $upper {down|down|low|lowered|{at|by} @ side|relaxed}|let~ $arm hang {down|}",
    "in_place": "{stay~|stand~|remain~} $spot|stand~",
    "upright": "{stay~|keep~|remain~} {upright|tall}|keep~ @ {back|torso|body} {straight|upright}",
}

_USUAL_FRAGMENTS = {
    "jump_forward": "forward {jump|hop|leap}",
    "run": "{fast|quick|forward} run|{full|} sprint",
    "jog": "{light|slow|easy|forward} jog",
    "walk_slowly": "slow {walk|steps} {forward|}",
    "walk_briskly": "{brisk|fast|quick} walk {forward|}",
    "walk": "{forward|normal} walk|{a few|} steps forward",
    "walk_backward": "backward {walk|steps}|{a few|} steps {back|backward}",
    "sidestep": "{side step|side steps|sideways} $way|# {sidestep|side step}",
    "stand_still": "still|idle|motionless|no movement",
    "turn": "# turn|{a|quarter} turn $way",
    "turn_around": "{half turn|about-face|180} $way",
    "lie": "flat on $floor",
    "all_fours": "{down|} on {all fours|hands and knees}",
    "sit": "seated",
    "kneel": "{down|} on @ knees",
    "crouch": "{low|deep} {squat|crouch}|crouched {down|low|}|down low",
    "jump": "{a|big|vertical|high} jump",
    "elevated": "{up|} on a {platform|step|raised surface}",
    "flight": "airborne|{both|} feet off $floor",
    "bend_forward": "{torso|body|} bent {forward|over}|forward bend",
    "bend_sideways": "# side bend|{torso|body} bent $way",
    "lean_sideways": "# lean|{torso|body} tilted $way",
    "wave_high": "$sided wave {$high|}",
    "wave": "$sided wave",
    "hand_on_head": "$hand on @ head",
    "hand_overhead": "$upper {up|up|raised|raised $high|$high|$high|{goes|held} up}",
    "hand_head_high": "$upper {raised|up|} {to|at} {head|eye} {height|level}",
    "hand_at_face": "$hand {at|to|near} @ {face|mouth}",
    "arm_out": "$arm {extended|stretched|held|raised|||} $aside",
    "reach": "$upper {extended|stretched|held|straight|||} $front",
    "hand_chest": "$upper {raised|up|||} at chest {height|level}|$upper chest high",
    "hand_lower": "$upper {down|back down|lowered}",
    "punch": "$sided {punch|jab}",
    "kick": "# {leg|foot|leg|front|} kick|{front|high} kick with $lower",
    "kick_side": "# {leg|} side kick",
    "leg_out": "$leg {raised|} $aside",
    "leg_forward": "$leg {up|raised|extended} {$front|}",
    "knee_lift": "$knee {up|raised|high|lift}|$lower {up|raised}",
    "heel_up": "$heel {up|back|up behind}",
    "foot_up": "$lower {up|raised|in the air}",
    "hands_together": "{hands|palms} {together|clasped}",
    "arms_crossed": "arms {crossed|folded}",
    "hand_on_hip": "$hand on @ {hip|hips|waist}",
    "hand_behind": "$upper behind @ back",
    "elbow_bent": "{$elbow|$arm} bent",
    "balance": "{weight|balanced} on @ # {foot|leg}",
    "knees_bent": "knees {slightly|} bent",
    "feet_apart": "{feet|legs} {wide|} apart|wide stance",
    "look_down": "{head|eyes|chin} down",
    "look_up": "{head|eyes|chin} up",
    "arm_down": "$upper {down|low|{at|by} @ side|relaxed}",
    "in_place": "$spot",
    "upright": "upright|back straight",
}


def _mixed(usual: dict[str, str], everyday: dict[str, str]) -> dict[str, str]:
    """The usual wordings come first, and keep a little over half of the draws."""
    both = {name: f"{{{usual[name]}}}|{{{everyday[name]}|{{{usual[name]}}}}}" for name in usual if name in everyday}
    return usual | everyday | both


CLAUSES = _mixed(_USUAL_CLAUSES, EVERYDAY_CLAUSES)
FRAGMENTS = _mixed(_USUAL_FRAGMENTS, EVERYDAY_FRAGMENTS)

# Clauses that leave the side out. Each is true when exactly one side does it.
UNSIDED = {
    "jump_sideways": "$jump {sideways|to the side|to one side|aside}|do~ a {side|lateral} {jump|hop}",
    "sidestep": "sidestep~|{step~|move~|walk~|shuffle~} {sideways|to the side|aside}|take~ a side step|strafe~",
    "spin": "{spin~|twirl~|whirl~} {around|$spot|in a circle|}|do~ a {spin|twirl|pirouette|360|full turn}",
    "turn_around": "turn~ {around|around|round|back|180 degrees}|{do~|make~} {a 180|a u-turn|an about-face}|"
    "{turn~ around|{turn~ to face|face~} the {other|opposite} {way|direction}}",
    "turn": "{turn~|pivot~|rotate~} {to the side|to one side|90 degrees||}|{make~ a turn|change~ direction}",
    "veer": "{curve~|veer~} {off|to one side|}|{go~|move~} in {a curve|an arc|a circle}",
    "hop": "{hop~|hop~|jump~|bounce~} on {one|one|a single} {foot|leg}|{hop~|do~ a {one-legged|single-leg} hop}",
    "bend_sideways": "$bend {sideways|to the side|to one side}|do~ a side {bend|stretch}",
    "lean_sideways": "{lean~|tilt~} {sideways|to the side|to one side}",
    "wave_high": "wave~ {a|one} hand $high|wave~ {hello|goodbye|for help|to someone|}|give~ a big wave|hail~ a taxi",
    "wave": "wave~|wave~ {hello|goodbye|hi|bye|{at|to} {someone|a friend}}|wave~ {with|} {a|one|@} hand|"
    "{give~ a {friendly|little|} wave|greet~ someone|say~ {hello|hi|goodbye}}",
    "hand_on_head": "{put~|place~|rest~} {a|one} hand on @ head|{touch~|scratch~|pat~} @ head",
    "hand_overhead": "$raise {a hand|one hand|an arm|one arm|@ hand} {$high||}|put~ {a|one|@} hand up|"
    "{{reach~|point~} {up|$high}|reach~ for a high shelf}",
    "hand_head_high": "$raise {a|one} hand {to {head|eye} {height|level}|}|give~ a high five",
    "punch": "{punch~|jab~} {$front||}|{throw~|land~|deliver~} a {punch|jab|cross}|"
    "{{punch~|hit~|strike~} {someone|a bag|the air}|box~|shadowbox~}",
    "hand_at_face": "{touch~|scratch~|rub~} @ {face|chin|nose}|bring~ {a|one} hand to @ {face|mouth}|"
    "{take~ a {sip|drink}|drink~ from a cup|talk~ on the phone}",
    "arm_out": "$extend {an|one} arm $aside|{point~|reach~} {to the side|sideways}",
    "reach": "{reach~|point~} {$front|out}|{reach~ for|grab~|point~ at} something|{hold~|put~} out {a|one} hand",
    "kick": "kick~ {$front|out|high|||}|{do~|throw~|give~|perform~} a {front|high|karate||} kick|"
    "kick~ {a ball|the ball|something|someone|a door|the air|with one leg}",
    "kick_side": "kick~ $aside|{do~|throw~|perform~} a {side|roundhouse|} kick",
    "kick_low": "kick~ {low|a ball|a stone|}|{do~|give~} a {low|small|little} kick",
    "leg_out": "{$raise|$extend} {a|one} leg $aside|do~ a side leg {raise|lift}",
    "leg_forward": "$raise {a|one} leg {$front|}|do~ a {front|} leg {raise|lift}",
    "knee_lift": "$raise {a|one} {knee|knee|leg}|{bring~|pull~} {a|one} knee up|do~ a {knee raise|high knee}",
    "leg_back": "{$raise|$extend} {a|one} leg {behind|backward}|{kick~ backward|do~ an arabesque}",
    "foot_up": "$raise {a|one} {foot|leg} {off $floor|}|pick~ up {a|one} foot",
    "hand_on_hip": "{put~|place~|rest~} {a|one} hand on @ hip",
    "balance": "{stand~|balance~} on {one|one|a single} {foot|leg}|stand~ like a flamingo",
    "twist": "{twist~|rotate~} {@ torso|@ upper body|at the waist}|do~ a torso twist",
    "head_sideways": "{look~|glance~} {to the side|sideways|aside|away}|turn~ @ head",
}

# Families whose single occurrences a caption may count.
COUNTED = {"jump", "jump_forward", "jump_backward", "jump_sideways", "kick", "kick_side", "punch", "knee_lift"}
COUNTED |= {"crouch", "hand_overhead", "bend_down", "bend_forward"}

# Subjects, each with the determiners that go with it.
SUBJECTS = (
    (
        "{a person|a person|the person|person|someone|somebody|a figure|the figure|the character|a human}",
        "their his the",
    ),
    ("{a person|the person|someone}", "their their her"),
    ("{a man|the man|he|a guy|man}", "his his the"),
    ("{a woman|the woman|she}", "her her the"),
    (
        "{{a|a|the} {||||{young|tall|small|tired|happy|nervous|friendly|cheerful|shy|strong}} {dancer|teacher|student|"
        "doctor|nurse|soldier|worker|farmer|chef|waiter|pilot|sailor|builder|plumber|mechanic|painter|singer|musician}|"
        "{a|a|the} {scientist|firefighter|police officer|guard|coach|referee|player|gymnast|performer|tourist|"
        "customer|clerk}|"
        "{a|a|the} {pedestrian|hiker|traveler|visitor|patient|gardener|carpenter|lawyer|librarian|reporter|"
        "detective|manager}|"
        "{a|a|the} {trainer|volunteer|shopper|stranger|neighbor|friend|child|kid|teenager|teen|toddler|senior|"
        "youngster}|"
        "{an|an|the} {actor|athlete|artist|engineer|astronaut|officer|instructor|employee|explorer|adult|elder}}",
        "their their his her the",
    ),
    (
        "{{a|a|the|the|my|this} {character|figure|model|subject|participant|humanoid|mannequin|puppet|dummy|skeleton|"
        "stick figure|rig|3d character|game character|virtual human|body|human being}|"
        "{an|the} {avatar|individual|agent|npc|animated character}|"
        "{a|a|the} {||||{little|big|brave|clumsy|giant|sleepy|grumpy}} {robot|zombie|knight|wizard|pirate|ninja|"
        "warrior|hero|villain}|{a|a|the} {monster|goblin|troll|dwarf|vampire|ghost|cyborg|superhero|clown|samurai}|"
        "{a|a|the} {viking|creature|mummy|spy|thief|hunter|fighter|mascot|ranger}|{an|the} {alien|android|elf|"
        "orc|ogre|archer|adventurer}}",
        "their its his the",
    ),
    (
        "{{a|a|the} {|||{young|tall|little|bearded}} {boy|man|gentleman|father|dad|grandfather|king|prince|cowboy}|"
        "{a|the} {businessman|policeman|monk|lad|dude|fellow|male|schoolboy|groom}|{an|the} {old|elderly|"
        "older} {man|guy}|"
        "my {brother|son|uncle|grandpa|husband}}",
        "his his the",
    ),
    (
        "{{a|a|the} {|||{young|tall|little|graceful}} {girl|woman|lady|mother|mom|grandmother|queen|princess|witch}|"
        "{a|the} {businesswoman|waitress|ballerina|nun|female|schoolgirl|bride|heroine}|{an|the} {old|"
        "elderly} {woman|lady}|"
        "my {sister|daughter|aunt|grandma|wife}}",
        "her her the",
    ),
)
