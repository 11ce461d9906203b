# Public sources, and the credit that a card gives each. A pattern is matched against "RECORDING SNIPPETS_BY" of a clip.
cmu:
  pattern: '((\d\d|1[0-4]\d)_\d\d \w*|(.*/)?cmu/.*)'
  credit: >-
    Motion: CMU Graphics Lab Motion Capture Database (mocap.cs.cmu.edu), created with funding from NSF EIA-0196217; free
    for any use except resale of the data. Its common BVH conversions are by Bruce Hahne (cgspeed).
humanml3d:
  pattern: '((.*humanml[^/]*/)?m?\d{6} \w*|.* (human|auto))'
  credit: "Captions: HumanML3D (Guo et al., CVPR 2022), written by its annotators; MIT."
amass:
  pattern: '((.*humanml[^/]*/)?m?\d{6} \w*|(.*/)?(accad|bml\w*|biomotionlab\w*|cmu|dfaust\w*|ekut|eyes_japan\w*|(mpi_)?hdm05|humaneva|kit|(mpi_)?mosh|mpi_limits|poseprior|sfu|ssm\w*|tcd\w*|totalcapture|transitions\w*)/[^/]+/.*)'
  credit: >-
    Motion: AMASS (Mahmood et al., ICCV 2019), from which HumanML3D's derives too; under its own terms, which restrict
    commercial use and redistribution.
finemotion:
  pattern: '.* (human|auto)'
  credit: "Snippets and paragraphs: FineMotion (Wu et al., 2025); CC BY 4.0."
motionx:
  pattern: '(.*/)?(aist|animation|dance|egobody|fitness|game_motion|grab|haa500|humman|idea400|kungfu|music|perform)/subset_\d+/.*|(.*/)?(egobody|grab|humanml)/.*'
  credit: "Motion and captions: Motion-X (Lin et al., NeurIPS 2023); under its own non-commercial terms and those of its sources."
beat2:
  pattern: '(.*/)?\d+_[a-z]+(_\d+){3} \w*'
  credit: "Gestures and speech: BEAT and BEAT2 (Liu et al., ECCV 2022 and CVPR 2024); to be treated as CC BY-NC 4.0."
aistpp:
  pattern: '(.*/)?g[a-z]{2}_s[a-z]{2}_cAll_d\d+_m[a-z]{2}\d_ch\d+ \w*'
  credit: >-
    Dances: AIST++ (Li et al., ICCV 2021), with annotations by Google LLC under CC BY 4.0, built on the AIST Dance Video
    Database (Tsuchida et al., ISMIR 2019), whose music may not be redistributed.
finedance:
  pattern: '(.*/)?finedance/\d+ \w*'
  credit: "Dances and music: FineDance (Li et al., ICCV 2023); under its own non-commercial terms."
