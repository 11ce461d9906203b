"""The looser things that people type, in the notation of `wording`, which mixes them with its own."""

EVERYDAY_CLAUSES = {
    "leap": "take~ a {running|flying|giant|huge} {leap|jump}|{leap~|jump~|vault~} {over|across} a {gap|ditch|stream}|"
    "{hurdle~|clear~} {an obstacle|a hurdle|a fence}|{launch~|soar~|fly~} $forward through the air|"
    "jump~ as far as possible|jump~ for distance",
    "jump_forward": "{take~|do~|make~|perform~} {a|one} {jump|hop|leap} $forward|do~ a standing {long|broad} jump|"
    "{jump~|hop~|leap~} {over|across} a {puddle|line|gap|crack|log}|{bunny|frog} {hop~|jump~} $forward|"
    "{pounce~|bounce~|vault~|launch~} $forward|$jump $forward {with both feet|and land~}|push~ off and land~ ahead",
    "jump_backward": "{take~|do~|make~|perform~} {a|one} {jump|hop|leap} $backward|{jump~|leap~|spring~} back and away|"
    "{bounce~|bunny hop~} $backward|$jump $backward {with both feet|and land~}|{dodge~|retreat~} with a backward jump",
    "jump_sideways": "{take~|do~|make~} a {side|sideways|lateral|} {jump|hop|leap} $way|$jump laterally $way|"
    "{bounce~|bunny hop~} $way|dodge~ $way with a {jump|hop}|$jump $way {with both feet|and land~}|"
    "$jump {aside|out of the way} $way",
    "run": "{break~|burst~} into a {run|sprint}|{take~ off|start~|set~ off|go~} {running|sprinting}|"
    "{dart~|speed~|zoom~|hurtle~|tear~|barrel~|dash~} {$forward|along|off}|{run~|sprint~} {flat out|hard|at top speed}|"
    "{run~|sprint~} as fast as possible|{make~ a {run|dash} for it|flee~|run~ away|run~ off}|"
    "{run~|sprint~|race~} {for the bus|to the finish line|across the {room|field}|after someone|a race}|"
    "{chase~ {after|} someone|do~ a sprint}",
    "jog": "{go~|start~} jogging|break~ into a {jog|trot}|{jog~|trot~|lope~} {along|ahead|on|past|lightly}|"
    "{run~|jog~} at {an easy|a steady|a gentle|a relaxed|a moderate} pace|{do~|take~} a {light|short|gentle} jog|"
    "go~ for a {light|morning|} run|{jog~|run~} {across the room|down the street|in a straight line}|"
    "{scamper~|scurry~|hustle~} $forward",
    "crawl": "{creep~|move~|go~|walk~|scramble~|clamber~} {$forward|} on {all fours|@ hands and knees}|"
    "crawl~ like a {baby|dog|toddler}|crawl~ {across $floor|through a tunnel|under a table}|do~ a {baby|} crawl|"
    "{get~ down and|} crawl~ along",
    "walk_slowly": "{saunter~|mosey~|dawdle~|trudge~|plod~|shuffle~|wander~|drift~} {$forward|along}|"
    "{inch~|edge~|ease~|sneak~} $forward|take~ a {slow|leisurely|gentle|lazy} {walk|stroll}|"
    "walk~ {$forward|} {in slow motion|at a snail's pace|without hurrying|one slow step at a time}|"
    "take~ {a few|some|} {small|slow|careful|tiny} steps $forward|{advance~|proceed~|move~ along} $slowly",
    "walk_briskly": "{power|speed} walk~ {$forward|}|{hurry~|hustle~|stride~|bustle~|storm~} {along|ahead|off|on}|"
    "{take~|go~ for} a {brisk|fast|quick} walk|walk~ {$forward|} {with long strides|at a good clip|with haste}|"
    "take~ {quick|fast|long|big} {steps|strides} $forward|{advance~|proceed~} $quickly|walk~ at a {brisk|quick} pace",
    "walk": "{take~|go~ for|have~} a {walk|stroll}|{start~|keep~|begin~|continue~} walking {$forward|}|"
    "{walk~|stroll~|head~} {across the room|down the {street|hall|road|path}|to the door|over there|onwards}|"
    "{walk~|come~|move~} {closer|toward the camera|up to someone}|{approach~|cross~ the room|set~ off on foot}|"
    "walk~ at a {normal|steady|regular|natural|moderate} pace|{do~|perform~} a {normal|basic|forward|} walk cycle|"
    "take~ {a couple of|a few|several} {steps|paces|strides} $forward|{stroll~|walk~|wander~} {along|on|past|by}|"
    "{walk~|move~|go~} straight|put~ one foot in front of the other",
    "step_forward": "take~ a {single|small|short} {step|pace} $forward|{step~|come~|move~} closer|"
    "advance~ {a|one} {step|pace}|{edge~|inch~} $forward|make~ a step $forward",
    "jog_backward": "{run~|jog~} in reverse|do~ a {backward|reverse} {run|jog}|{hurry~|scurry~|dash~|rush~} $backward|"
    "{retreat~|back~ up|back~ off} {$quickly|at a {run|jog}}|take~ {quick|running} steps $backward",
    "walk_backward": "{back~ away|back~ up|back~ off|retreat~} {a few {steps|paces}|on foot|step by step}|"
    "{backtrack~|withdraw~|give~ ground|fall~ back a few steps}|do~ a {backward|reverse} walk|"
    "{shuffle~|edge~|creep~|tread~} $backward|take~ {a couple of|a few|} {backward|reverse} {steps|paces}|"
    "walk~ $backward {without turning|while facing ahead}|back~ {away from something|out of the room}",
    "step_backward": "take~ a {single|small|short} {step|pace} $backward|{back~ up|back~ off|retreat~} {a|one} step|"
    "{edge~|inch~|ease~|draw~} back|take~ a backward step",
    "sidestep": "take~ {a|one} {side|sideways|lateral} step $way|$steps {sideways|} $way|"
    "{sidle~|edge~|inch~|scooch~|shimmy~|dodge~|shift~} $way|{step~|move~} {aside|over|out of the way} $way|"
    "{side-step~|side shuffle~|crab walk~} $way|{step~|move~|walk~|travel~} laterally $way|"
    "{do~|take~|make~} a # {sidestep|side step}|make~ room by stepping $way|strafe~ #",
    "jog_in_place": "{run~|jog~} {without {going anywhere|moving forward}|on a treadmill|in the same {spot|place}}|"
    "do~ a stationary {jog|run}|{sprint~|trot~} $spot|warm~ up by {jogging|running} $spot|{jog~|run~} $spot",
    "march": "{mark~ time|march~ on the spot}|{walk~|march~|step~} {without going anywhere|in the same {spot|place}}|"
    "{stomp~|stamp~|tread~} $spot|step~ from {foot to foot|one foot to the other}|do~ a stationary {march|walk}",
    "stand_still": "{come~ to a {stop|halt|standstill|rest}|halt~|stop~ {moving|dead|and wait~|}}|"
    "{stay~ put|idle~|stand~ by|stand~ around|wait~ {around|there|patiently|in line}}|"
    "{stand~|wait~|stay~} {without moving|like a statue|stock still|frozen|immobile|stationary}|"
    "{hold~|keep~} {the|a} {pose|position|neutral pose}|stand~ {at ease|at attention|at rest|relaxed|naturally}|"
    "{freeze~|stop~|pause~} {$spot|for a {moment|second|while}}|stand~ {in an idle pose|doing nothing}|"
    "{make~ no movement|take~ a {break|pause}|cease~ moving}",
    "spin": "{do~|make~|perform~|complete~} a {360|pirouette|twirl|spin|full {circle|rotation|revolution}} $about|"
    "{turn~|rotate~|spin~} {360 degrees|all the way {around|round}|in a {full|complete} circle} $about|"
    "{pirouette~|revolve~|wheel~ around|whirl~ round} $about|{spin~|twirl~} {$spot|like a top|in circles} $about|"
    "do~ a {#|$rotation} {spin|twirl|pirouette}",
    "turn_around": "{do~|make~|perform~|pull~} {a 180|an about-face|an about turn|a one-eighty|a u turn} $about|"
    "{turn~|pivot~|rotate~} $about to face {the {other|opposite} {way|direction}|the rear|backward}|"
    "{wheel~|whip~|swing~|swivel~} {around|round} $about|{turn~|rotate~} {halfway around|half a circle} $about|"
    "{turn~ back|double~ back|reverse~ direction} $about|turn~ around over @ # shoulder|turn~ # 180 degrees",
    "turn": "{turn~|rotate~|pivot~} {90 degrees|ninety degrees|a quarter turn} $about|{hang~|take~|make~} a #|"
    "{do~|make~|perform~} a {quarter|90 degree|sharp|} turn $about|{swing~|wheel~|swerve~|reorient~} $way|"
    "{turn~|pivot~|rotate~} $spot $way|{do~|make~} a #-hand turn|{rotate~|turn~} @ whole body $about|"
    "{round~|turn~} a corner $way|{pivot~|rotate~|swivel~} to face #|turn~ # 90 degrees",
    "veer": "{drift~|steer~|swerve~|angle~|sweep~|loop~} {off|} $way|{follow~|take~} a {curve|bend|curved path} $way|"
    "{go~|move~} in {a curve|an arc|a circle} $about|make~ a {wide|gentle|gradual} # turn|"
    "{go~|loop~} {around|round} $rotation",
    "lie": "{lie~|stretch~ out|sprawl~|sprawl~ out|rest~} on {$floor|a mat|a bed|the grass}|"
    "{lie~|lay~} down {to {sleep|rest}|for a {nap|rest}|flat}|{take~ a nap|sleep~} on $floor|"
    "{get~|go~|drop~} {down|} flat on $floor|{get~|settle~} into a lying position|{recline~ fully|play~ dead}|"
    "{flop~|collapse~|fall~} {down|} flat {on|onto} $floor",
    "all_fours": "{drop~|sink~|come~|kneel~} {down|} {to|onto} {all fours|@ hands and knees}|"
    "{get~ into|hold~|assume~} a {tabletop|crawling|quadruped} position|put~ @ hands and knees on $floor|"
    "get~ down like a {dog|cat}",
    "sit_floor": "{sit~|sit~ down|settle~ down|plop~ down} on {the {grass|carpet|rug|sand}|a mat|$floor}|"
    "{get~|drop~|sink~|go~} down {and sit~|to sit} on $floor|{have~|take~} a seat on $floor|"
    "{get~|lower~} into a seated position on $floor|{stay~|remain~} seated on $floor",
    "kneel": "{drop~|sink~|fall~|get~|go~} {down|} {to|onto|on} @ knees|{get~ into|hold~|assume~} a kneeling position|"
    "kneel~ {down|} {to pray|in prayer|to propose|before the king|on a mat}|{genuflect~|stay~ kneeling}|"
    "{lower~|sink~} into a kneel",
    "sit": "{have~|grab~|take~} a seat|{sit~|sit~ down|rest~} on a {bench|couch|sofa|chair|box|bed}|"
    "{sink~|settle~|drop~|ease~|plop~|flop~} {down|} {into|onto} a {chair|seat|couch}|"
    "{get~|lower~|go~} into a {seated|sitting} {position|pose}|sit~ {down|} at a {desk|table}|"
    "{take~ a load off|get~ seated|go~ from standing to sitting}",
    "crouch": "{do~|perform~} a {bodyweight|full|low|single} squat|{duck~|crouch~} {for|behind} cover|"
    "{get~ into|hold~|assume~|take~} a {crouching|crouched|squatting|low} {position|pose|stance}|"
    "{squat~|crouch~|sink~} {deeply|all the way down|close to $floor|to $floor}|{squat~|sit~} on @ haunches|"
    "{bend~ @ knees and|} {get~|go~|dip~|sink~} down low|{cower~|huddle~|scrunch~|hunker~} down|"
    "{crouch~|squat~|duck~} down {to hide|out of sight}|do~ a {deep knee bend|crouch}",
    "jump": "{jump~|leap~|spring~} {vertically|as high as possible|for joy|skyward|upwards}|"
    "{do~|make~|perform~|take~} a {big|high|standing|straight|single} {jump|leap|hop}|"
    "{launch~|spring~|bounce~|pop~|shoot~|explode~} {up|} {into the air|off $floor}|"
    "{jump~|hop~|leap~} {up|} and {land~|come~ back down}|{jump~|hop~} {$spot|on both feet|with feet together}|"
    "{get~|catch~} some air|push~ off $floor with both feet",
    "climb_up": "{climb~|ascend~|mount~} {the stairs|a staircase|some steps|a flight of stairs}|"
    "{step~|get~|climb~} {up|} onto a {box|platform|step|ledge}|{walk~|head~|climb~} upstairs|take~ the stairs up",
    "climb_down": "descend~ {the stairs|a staircase|some steps}|{step~|get~|climb~} {down from|off} a {box|platform}|"
    "{walk~|head~|come~} downstairs|{come~|head~} down {the stairs|a flight of stairs}|take~ the stairs down",
    "get_up": "{get~|climb~|come~|spring~} {back|} {to|on|onto} @ feet|{arise~|stand~ back up|stand~ again}|"
    "{rise~|come~ up|get~ up|push~ up} {to|into} {standing|a stand|a standing position}|"
    "{stand~|get~} up {straight|tall}|{get~|come~} upright again",
    "perch": "{sit~|perch~|rest~} on {a bar stool|a ledge|a table|the edge of a {desk|table}}|take~ a seat on a stool",
    "bounce": "{bounce~|bob~|spring~} {$spot|on @ toes|on the balls of @ feet}|{jump~|skip~} rope|"
    "{do~|make~} {small|little|tiny|light} {hops|jumps|bounces}|{pogo~|jump~ lightly|bounce~|hop~ $spot}",
    "hop": "{hop~|jump~|bounce~|spring~} {using|on|with} {only|just|} @ # {foot|leg}|"
    "do~ a {one-legged|single-leg|one-footed|single leg} {hop|jump} on @ # {foot|leg|side}|"
    "{hop~|jump~} on one {foot|leg}, the # {one|}|do~ {# {leg|foot} hops|a # {leg|foot} hop}|"
    "{lift~|raise~} @ % {foot|leg} and hop~|{play~ hopscotch|hop~ {around|along}} on @ # {foot|leg}",
    "bend_sideways": "{stretch~|arch~|curve~|flex~} {$torso|} {sideways|laterally} $way|side bend~ $way|"
    "{do~|perform~|hold~} a # side {bend|stretch}|{bend~|tip~} {at|from} the waist $way|"
    "do~ a lateral {bend|stretch} $way|{drop~|dip~} @ # shoulder toward @ # hip",
    "bend_backward": "arch~ @ {back|spine}|{do~|hold~} a {standing|} {backbend|back bend}|do~ the limbo|"
    "{bend~|lean~} over backwards|{lean~|tip~|stretch~} {way|far} back",
    "bend_down": "{touch~|reach~ for|reach~ down to} {@ toes|@ feet|@ ankles|$floor}|"
    "{bend~|stoop~|lean~} {down|over} {to pick something up|to tie a shoe|and touch~ {@ toes|$floor}}|"
    "{pick~ something up|grab~ something|pick~ up {a coin|an object|a box}} {off|from} $floor|"
    "{do~|hold~} a {forward fold|toe touch|deep bow}|{double~ over|fold~ in half|bend~ double}",
    "bend_forward": "{give~|make~|do~|perform~} a {polite|formal|respectful|} bow|{do~|hold~} a hip hinge|"
    "bow~ {politely|down|to {the audience|someone}|in greeting|from the waist}|{stoop~|hunch~|hinge~|fold~} forward|"
    "{bend~|lean~} over {a table|a desk|to look at something}|{incline~|pitch~|drop~} $torso forward",
    "lean_sideways": "{tip~|list~|slant~|incline~|rock~} $way|{lean~|tilt~} {over|sideways} $way|"
    "{shift~|angle~|tip~} @ {upper body|torso} $way|do~ a slight # lean",
    "lean_backward": "{tilt~|tip~|rock~|sway~} {back|backward} {$bit|}|{recline~|lean~ away} {$bit|}|"
    "{angle~|incline~|pull~} @ {upper body|torso} back",
    "lean_forward": "lean~ in {$bit|closer|}|{slouch~|hunch~} $bit|{incline~|tip~|tilt~} forward $bit",
    "wave_high": "{give~|do~} a {big|high|huge} wave {with|using} $upper|{wave~|signal~} for help with $upper|"
    "{flag~|wave~} {someone|a car|a taxi} down with $upper|wave~ to {a crowd|someone far away} with $upper|"
    "{sway~|swing~|flail~} $upper {from side to side|back and forth} overhead|{using|with} $upper, wave~ $high|"
    "{put~|throw~|stick~} $upper up and wave~|wave~ $upper to get attention",
    "hand_on_head": "{scratch~|pat~|rub~|hold~|grab~|clutch~|tap~} @ head {with|using} $hand|"
    "{touch~|fix~|smooth~} @ hair with $hand|{lay~|set~|bring~} $hand {on|onto|atop} @ head|"
    "hold~ a hat on with $hand",
    "hand_overhead": "{put~|stick~|throw~|shoot~|get~|fling~|thrust~|stretch~} $upper {up|up|up in the air|up high}|"
    "$raise $hand {to ask a question|to volunteer|to vote|like a student}|"
    "{reach~|stretch~} {up|} {for|to} {a high shelf|the top shelf|the stars|something high} {with|using} $upper|"
    "{point~|stretch~|reach~} {up|upwards|at the {sky|ceiling}} {with|using} $upper|"
    "{cheer~|celebrate~} with $upper {up|raised|in the air}|$raise $fist $high|{using|with} $upper, reach~ up|"
    "{do~|perform~} an overhead {reach|stretch|raise} with $arm|$raise $upper as high as possible",
    "hand_head_high": "{bring~|put~|get~} $hand up {by|beside|next to|near} @ {ear|head|temple}|"
    "{hold~|put~} up $hand|$raise $hand {to take an oath|for a high five|as high as @ head}|$raise $upper head high",
    "punch": "{throw~|land~|fire~|deliver~|do~|give~} a # {punch|jab|cross|hook|straight|straight punch}|"
    "{hit~|strike~|sock~|slug~|smack~|punch~} {someone|an opponent|a bag|a target|something} {with|using} $fist|"
    "{box~|shadowbox~|shadow box~|spar~|attack~|lash~ out|hit~} {with|using} {$fist|$fist|$hand}|"
    "{drive~|shoot~|snap~|throw~|jab~} $fist {$front|out}|{using|with} {$fist|$upper}, {punch~|jab~|throw~ a punch}|"
    "{do~|throw~|perform~} a {karate|boxing|straight} punch {with|using} $upper|{land~|strike~} a blow with $fist|"
    "{punch~|jab~} {out|} using $upper|take~ a swing at someone with $fist",
    "wave": "{say~ {hello|hi|bye|goodbye} by waving|wave~ {bye|farewell|bye-bye} {with|using}} $hand|"
    "{give~|do~|offer~} a {friendly|little|small|cheerful|} wave {with|using|of} $hand|"
    "wave~ {to|at} {a friend|the camera|the crowd|a neighbor|people} {with|using} $upper|"
    "{wag~|waggle~|flap~|wiggle~} $hand {in greeting|from side to side}|{using|with} $upper, wave~ {hello|goodbye|}|"
    "{greet~|welcome~} {a friend|someone|people} with a $sided wave|$raise $hand and wave~|wave~ using $upper",
    "hand_at_face": "{scratch~|rub~|wipe~|touch~|cover~} @ {nose|cheek|chin|mouth|eyes|forehead|face} with $hand|"
    "{drink~|eat~|take~ a sip|take~ a bite} {with|using} $hand|{hold~|bring~} a {phone to @ ear|cup to @ lips} "
    "with $hand|{facepalm~|cover~ a {yawn|cough}} with $hand|{put~|place~} $hand {on|over} @ {face|mouth|cheek}",
    "arm_out": "{do~|perform~|hold~} a {lateral|side} raise with $arm|{fling~|throw~|swing~|reach~} $arm $aside|"
    "{hold~|stick~|spread~} $arm out {like a wing|like an airplane|level with @ shoulders|horizontally}|"
    "{abduct~ $arm|{gesture~|point~|reach~} $aside using $upper}|make~ a T {shape|pose} with $arm",
    "reach": "reach~ {out|} {for|to grab|to take|to touch} {something|an object|a cup|a door} {with|using} $upper|"
    "{grab~|take~|touch~|press~|push~} something {in front|ahead} {with|using} $hand|"
    "{offer~|hold~ out|put~ out|stick~ out|extend~|outstretch~} $hand|{hand~|pass~} something over with $hand|"
    "point~ {at something|at someone|} {ahead|in front} {with|using} $upper|{using|with} $upper, reach~ {out|$front}|"
    "do~ a front raise with $arm|{put~|hold~} $arm straight out",
    "hand_chest": "{bring~|lift~|get~} $hand up to {chest level|@ chest|about chest height}|"
    "{hold~|carry~} something {at chest height|in front of @ chest} {in|with} $hand|{half raise~|half lift~} $upper",
    "hand_lower": "{relax~|rest~} $upper {again|at @ side}|let~ $upper {fall|drop|sink}|return~ $upper to @ side|"
    "{put~|bring~|take~} down $upper",
    "kick_side": "{do~|throw~|perform~|deliver~|land~} a {side|sideways|lateral|karate side} kick {with|using} $lower|"
    "{side kick~|side-kick~|kick~ laterally} {with|using} $lower|{snap~|shoot~|thrust~|fling~} $leg $aside|"
    "{do~|throw~} a # {leg|} {side kick|sidekick|roundhouse kick}|{using|with} $lower, kick~ $aside",
    "kick": "{kick~|boot~|punt~|strike~} {a ball|the ball|a football|a soccer ball} {with|using} $lower|"
    "kick~ {a door|a door open|someone|an opponent|a bag|a target|the air} {with|using} $lower|"
    "{do~|throw~|deliver~|land~|execute~} a {karate|snap|push|kung fu|martial arts|forward|big} kick "
    "{with|using} $lower|{snap~|shoot~|thrust~|fling~|whip~} $lower {out|forward|up}|"
    "{throw~|land~|give~|perform~} a {#|#-footed|#-legged|# front|# high} kick|{lash~ out|strike~|attack~} with $lower|"
    "{using|with} $lower, {kick~|throw~ a kick}|{front|high} kick~ with $lower",
    "leg_out": "{do~|perform~|hold~} a {side|lateral} leg {raise|lift} with $leg|abduct~ $leg|"
    "{point~|move~|bring~|take~} $lower $aside {off $floor|in the air}|{do~|hold~} a # side leg {raise|lift}",
    "leg_forward": "{do~|perform~|hold~} a {front|straight|forward} leg {raise|lift} with $leg|"
    "{hold~|stick~|put~} $leg {straight out|up in front|out straight}|{point~|swing~|bring~} $lower up in front|"
    "{do~|hold~} a # leg {raise|lift}",
    "knee_lift": "{do~|perform~|hold~} a {high knee|knee raise|knee lift|knee drive} with $leg|"
    "{drive~|hike~|tuck~|hitch~|get~|put~} $knee {up|up high|up to @ chest}|{do~|hold~} a # knee {raise|lift}|"
    "$raise $knee to {hip|waist} {height|level}|{bend~ and {lift~|raise~} $leg|$raise $thigh}|"
    "{knee~ someone|throw~ a knee strike} with $knee|$raise $leg with the knee bent",
    "leg_back": "{do~|hold~} {an arabesque|a rear leg raise|a back kick|a kickback} with $leg|"
    "{reach~|point~|push~|send~} $lower {out behind|to the rear|straight back} in the air|kick~ backward with $lower",
    "heel_up": "{curl~|fold~} $leg up behind|do~ a {butt kick|hamstring curl} with $leg|bring~ $heel to @ {butt|seat}",
    "foot_up": "{take~|get~|bring~|hold~|pull~} $foot {off|up off|clear of} $floor|pick~ $lower up|"
    "{hold~|put~|get~} $lower {up|in the air}",
    "kick_low": "{tap~|nudge~|pass~|kick~|flick~} {a ball|a stone|a can|a pebble} {with|using} $foot|"
    "{throw~|do~} a {shin|short|light|little} kick {with|using} $lower|do~ a low # kick|kick~ $foot out low",
    "clap": "give~ {a round of applause|some applause|a clap|someone a hand}|{start~|keep~} {clapping|applauding}|"
    "{clap~|applaud~} {loudly|politely|for someone|a performance}|clap~ {along|to the beat|in rhythm}|"
    "{slap~|smack~|strike~|bang~} @ {hands|palms} together|{do~ a {hand|} clap|break~ into applause}",
    "arms_crossed": "{stand~|wait~} with {@|} arms {crossed|folded}|{cross~|fold~} @ arms across @ {chest|body}|"
    "{keep~|hold~|have~} @ arms {crossed|folded}",
    "hands_together": "{fold~|interlock~|clutch~} @ hands|{interlace~|lace~} @ fingers|{pray~|hold~ a prayer pose}|"
    "{place~|press~|join~} @ palms together",
    "hand_on_hip": "{plant~|set~|prop~|have~} {$hand|$fist} on @ {hip|waist}|{stand~|pose~} with $hand on @ hip|"
    "hold~ $arm akimbo",
    "hand_behind": "{hide~|tuck~|rest~|bring~} $upper behind @ {back|body}|reach~ behind @ back with $hand",
    "arm_swing": "{sway~|rock~|swish~} $arm {to and fro|back and forth}|let~ $arm swing {loosely|freely|}|"
    "do~ arm swings with $arm",
    "balance": "{balance~|stand~} on one {leg|foot}, the # {one|}|stand~ like a {flamingo|stork} on @ # leg|"
    "{do~|hold~} a {single-leg|one-legged} {stand|balance|stance} on @ # {leg|foot|side}|"
    "{keep~|hold~} @ balance on @ # {foot|leg}|put~ all @ weight on @ # {foot|leg} and lift~ the other",
    "knees_bent": "{do~|hold~} a {half|quarter|shallow|partial|mini} squat|{soften~|unlock~} @ knees|"
    "{dip~|sink~} {down|} $bit|stand~ with {bent knees|@ knees bent}",
    "feet_apart": "widen~ @ stance|stand~ {wide|in a wide stance|in a straddle}|{set~|place~} @ feet far apart",
    "twist": "{swivel~|wind~|swing~} @ {trunk|chest|torso|shoulders} $way|{do~|hold~} a {torso|trunk} twist $way|"
    "{rotate~|turn~} {at|from} the waist $way|twist~ @ {waist|spine|body} $way",
    "look_down": "{gaze~|stare~|glance~|peer~} {down|at $floor|at @ shoes}|{tuck~|drop~} @ chin|lower~ @ gaze",
    "look_up": "{gaze~|stare~|glance~|peer~} {up|upwards|at the {sky|stars|clouds}}|{lift~|raise~} @ {chin|head|gaze}|"
    "throw~ @ head back",
    "head_sideways": "{gaze~|stare~|peer~|peek~} $way|{look~|glance~} over @ # shoulder|take~ a look $way|"
    "{rotate~|swivel~|cock~} @ head $way",
}

EVERYDAY_FRAGMENTS = {
    "leap": "{running|flying|big|long} {leap|jump}|a giant leap {forward|}",
    "jump_forward": "{broad|standing long} jump|{a|one} {jump|hop} $forward|bunny hop forward",
    "jump_backward": "{backward|reverse|back} {jump|hop|leap}|{a|one} {jump|hop} $backward",
    "jump_sideways": "{side|lateral|sideways} {jump|hop} $way|{#|#ward} {jump|hop}|{side|lateral} jump, # side",
    "run": "{run|sprint|running} {cycle|animation|loop}|{a|an all-out|a mad} {dash|sprint}|full speed ahead",
    "jog": "{jog|jogging} {cycle|animation|loop}|{a|a gentle|a steady|a morning} jog|{easy|light} run",
    "crawl": "{baby|forward|hands and knees} crawl|crawl {cycle|animation}",
    "walk_slowly": "{a slow|a leisurely|a lazy} {stroll|walk}|slow walk cycle|{small|slow} steps $forward",
    "walk_briskly": "{power|speed|hurried} walk|{long|quick} strides|fast walk cycle",
    "walk": "{walk|walking} {cycle|animation|loop}|{a|a casual|a basic|a regular} {walk|stroll}|{normal|forward} gait",
    "jog_backward": "{backward|reverse} {run|jog}|a backpedal",
    "walk_backward": "{reverse|backwards} {walk|gait|walk cycle}|a retreat|a couple of steps back",
    "sidestep": "{lateral|sideways} {step|steps|shuffle} $way|# {strafe|shuffle}|{a|one} step $way|sidestep, # side",
    "jog_in_place": "{stationary|treadmill} {jog|run}|on-the-spot {jog|run}",
    "march": "stationary {march|walk}|steps $spot",
    "stand_still": "{idle|neutral|standing|rest} {pose|stance}|idle {animation|loop}|{not moving|don't move|at ease}|"
    "{a|full} stop",
    "spin": "{360|full turn|pirouette|full spin} $about|{#|$rotation} {spin|twirl|360}",
    "turn": "{90 degree|quarter} turn $about|{#-hand|#ward|$rotation} turn|# {face|pivot}|90 degrees $way",
    "turn_around": "{u-turn|about turn|180 degree turn} $about|{#|$rotation} {180|u-turn|half turn}",
    "veer": "{a curve|an arc|curved path} $way|{wide|gentle} # {turn|curve}",
    "lie": "lying {position|pose}|{sprawled|stretched} out on $floor|horizontal on $floor",
    "sit": "{seated|sitting} {pose|position}|seated on a {chair|bench}|stand to sit",
    "sit_floor": "seated on $floor|floor sit",
    "kneel": "kneeling {pose|position}|on bended knee",
    "crouch": "{a|full|bodyweight|air} squat|{crouch|squat|crouching} {pose|position}|{hunkered|ducked} down",
    "jump": "{standing|straight|two-footed} {jump|hop}|jump {animation|on the spot}|a leap into the air",
    "get_up": "{back|up} on @ feet|back to standing",
    "bounce": "{small|little|light} {hops|bounces}|pogo {hops|jumps}",
    "hop": "# {leg|foot} {hop|hops}|{single-leg|one-legged|one foot} {hop|hops}, # {side|leg|foot}",
    "bend_down": "toe touch|forward fold|{a|} deep bow|doubled over",
    "bend_forward": "{a|a polite|a formal} bow|hip hinge|{stooped|hunched} over",
    "bend_backward": "{standing|} backbend|back arched",
    "bend_sideways": "side {bend|stretch}, # side|lateral bend $way",
    "wave_high": "{big|overhead|high} wave{ with|,} $upper|$upper waving $high",
    "wave": "$upper waving {hello|goodbye|}|{a|a friendly|hello|goodbye} wave{ with|,} $hand|wave, # side",
    "hand_overhead": "$upper {in the air|to the sky|lifted|held high|reaching up|going up}|{raised|lifted} # arm|"
    "# {arm|hand} raise|{overhead reach|arm raise|hand up}, # side|up with $upper",
    "arm_out": "$arm {out|spread|outstretched} {wide|sideways}|{lateral|side} raise, {$arm|# side}",
    "reach": "$upper {outstretched|reaching out|pointing ahead|held out}|$sided reach|forward reach, {$upper|# side}",
    "punch": "# {jab|cross|hook|straight|punch}|{a|straight|boxing} {punch|jab}{ with|,} {$fist|$hand}|"
    "{punch|jab}, # side|$fist {punching|striking} $front",
    "kick": "{#-footed|#-legged|a #} kick|{karate|front|snap|soccer} kick{ with|,} $lower|kick, # side|"
    "$lower kicking {$front|out|}",
    "kick_side": "{side|lateral} kick{ with|,} $lower|side kick, # side|$leg kicking $aside",
    "kick_low": "low # kick|{low|small} kick{ with|,} $lower",
    "leg_out": "{side|lateral} leg {raise|lift}, # side|$leg {lifted|held} $aside",
    "leg_forward": "# leg {raise|lift}|{front|straight} leg raise, # side|$leg {held|lifted} $front",
    "knee_lift": "# knee {raise|drive|tuck}|{high knee|knee raise|knee up}, # side|$knee {to @ chest|lifted|pulled up}",
    "leg_back": "$leg {lifted|raised|extended} behind|{rear leg raise|arabesque}, # leg",
    "foot_up": "$foot {off $floor|lifted}",
    "clap": "{a round of|} applause|{hand|} {claps|clap}|hands clapping",
    "arms_crossed": "{crossed|folded} arms",
    "hands_together": "{prayer|clasped|folded} hands",
    "balance": "# leg {balance|stand}|{single-leg|one-legged} {balance|stance}, # {side|leg}",
    "twist": "{torso|trunk} {twist|rotation} $way|# twist",
    "head_sideways": "head turned $way|a {glance|look} $way",
}

# What people add to a request that says nothing of which movement, side or direction it is.
ASIDES = (
    "{in|in|inside} {a|the} {park|kitchen|gym|studio|garden|hallway|room|forest|field|classroom|yard|church|museum|"
    "library|shop|warehouse|castle|dojo|stadium|lab|hotel lobby|living room|parking lot|playground|cave|theater}|"
    "{at {home|work|school|night|dawn|sunset|noon}|at {a|the} {party|beach|wedding|concert|station|market|festival}|"
    "on {stage|set|camera|a sunny day|a cold morning|the {beach|street|lawn|sidewalk|pavement|court}}|"
    "in the {rain|snow|dark|sun|fog|morning|evening|office|city}|{outside|outdoors|indoors}|"
    "{by|near|beside} {a|the} {window|door|tree|lake|river|fence|car|wall}}|"
    "for {a|my|our|the} {game|film|video|scene|demo|project|cutscene|cartoon|commercial|study|class|test|show|"
    "prototype|short film|music video|presentation|dataset|simulation}|"
    "{for {fun|practice|exercise|reference|a photo|the camera|the audience|no reason|a laugh|an animation}|"
    "to {show off|impress {someone|a friend}|pass the time|make a point|amuse the kids|get some exercise}|"
    "as {a joke|an exercise|an example|a demonstration|part of a {routine|workout|game|lesson|ritual}}|"
    "during {a|the} {rehearsal|lesson|workout|game|performance|break|audition}}|"
    "{happily|sadly|angrily|nervously|proudly|calmly|cheerfully|confidently|shyly|playfully|seriously|eagerly|"
    "anxiously|joyfully|excitedly|wearily|boldly|timidly|grumpily|solemnly|reluctantly|enthusiastically}|"
    "{feeling|looking|seeming|as if|as though|clearly} {happy|sad|tired|bored|angry|excited|nervous|proud|scared|"
    "confident|curious|annoyed|surprised|confused|pleased|worried|content|amused|determined|embarrassed}|"
    "{naturally|smoothly|gracefully|casually|carefully|neatly|clearly|simply|elegantly|awkwardly|deliberately|"
    "dramatically|realistically|quietly|silently|precisely|effortlessly|properly|nicely|stylishly|politely}|"
    "{with {confidence|style|care|ease|grace|purpose|joy|pride|enthusiasm|attitude|feeling|flair|good form|a smile}|"
    "in a {natural|casual|realistic|relaxed|playful|serious|simple|friendly|believable|formal} {way|manner|style}|"
    "without {thinking|a word|any fuss|a care|hesitation|a sound|warning}|"
    "wearing {a {hat|coat|suit|dress|uniform|costume}|jeans|boots|sneakers|glasses}}|"
    "{like|just like|in the style of|as if playing} {a {pro|child|robot|soldier|hero|pirate|king|queen|ninja|clown|"
    "beginner|champion|superhero|cowboy|teacher|movie star|real person|game character}|an {actor|athlete|expert}}|"
    "{please|please|please|thanks|thank you|if you can|if possible|if you don't mind|for me|when ready|pls|ok|"
    "if that's okay|nothing fancy|that's all|nothing else|as usual|on cue|this time|just like that}"
)
