# What the starter's card says beyond its config: motionupg push starter --card-only --notes recipes/starter_card.yaml
title: The motionupg starter
description: >-
  A 17 M-weight model that ships inside the package. It was trained on 7.5 hours of CMU's motion capture in four short
  runs, of which the last two are listed below. docs/results.md has their recipes and its scores.
license: apache-2.0
credits:
  - >-
    Motion: CMU Graphics Lab Motion Capture Database (mocap.cs.cmu.edu), created with funding from NSF EIA-0196217; free
    for any use except resale of the data. Converted to BVH by Bruce Hahne (cgspeed).
  - "Captions: HumanML3D (Guo et al., CVPR 2022), written by its annotators; MIT."
  - "Snippets and paragraphs: FineMotion (Wu et al., 2025); CC BY 4.0."
limits:
  - It reads English only, and knows nothing of the world, so a situation needs a writer.
  - It confuses sides in kicks and punches, and rarely does a second action that a prompt names after a first.
  - Its feet skate more than real ones.
  - >-
    It has heard only synthetic music and speech, fitted to CMU's dances (mostly salsa) and gestures (mostly signals and
    rhymes), so it follows rhythm and loudness, loosely, and not style or meaning. It has no fingers.
