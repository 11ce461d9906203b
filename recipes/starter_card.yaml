# What the starter's card says beyond its config: motionupg push starter --card-only --notes recipes/starter_card.yaml
title: The motionupg starter
description: >-
  An 18 M-weight model that ships inside the package. It was trained on 7.5 hours of CMU's motion capture in five short
  runs, of which the last three are listed below. docs/results.md has their recipes and its scores.
license: apache-2.0
credits:
  - >-
    Motion: CMU Graphics Lab Motion Capture Database (mocap.cs.cmu.edu), created with funding from NSF EIA-0196217; free
    for any use except resale of the data. Converted to BVH by Bruce Hahne (cgspeed).
  - "Captions: HumanML3D (Guo et al., CVPR 2022), written by its annotators; MIT."
  - "Snippets and paragraphs: FineMotion (Wu et al., 2025); CC BY 4.0."
limits:
  - It reads English only, and knows nothing of the world, so a situation needs a writer.
  - It often mistakes a whole activity, such as a sport or a chore, and its plan can override a style or a path, such as a circle. Say what the body does, or switch planning off.
  - It may drop one of two actions that a prompt names, and tends to begin already seated, kneeling or lying.
  - It tends to do more than a detailed plan says, and its feet skate in dances.
  - >-
    It has heard only synthetic music and speech, fitted to CMU's dances (mostly salsa) and gestures (mostly signals and
    rhymes), so it follows rhythm and loudness, loosely, and not style or meaning. It has no fingers.
