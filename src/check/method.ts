// The check's parameters and limits, with their reasons. Each record holds a copy. The bounds of a single physical test
// stand beside that test, so raise `version` with any change to a result, wherever it is made.

export const METHOD = {
  version: 1,

  spectra: {
    framesPerSecond: 200,
    /** 1,024 and 2,048 points at 44.1 kHz: the short window times a hit, the long one tells a kick from a tom. */
    timingSeconds: 1024 / 44_100,
    timbreSeconds: 2048 / 44_100,
    /** MP3 coding keeps nothing above this. */
    highestHz: 16_000,
    /** A band this far under the loudest (60 dB) holds nothing, and must not be raised to full scale. */
    deadBand: 1e-3,
  },

  onsets: {
    lagFrames: 3,
    /** Compression, over a band's own level. Sharp novelty hears any attack; loud novelty only the band's main voice. */
    sharpGain: 20,
    loudGain: 2,
    /** Low, so that soft strokes are among the peaks. The lanes' own models reject the rest. */
    leastStrength: 0.03,
    leastGapSeconds: 0.025,
    /** How long before a click its novelty peaks, as tests/unit/onsets.test.ts measures it. */
    latencySeconds: -0.0005,
    /** How far from the clock a note's onset may lie. */
    toleranceSeconds: 0.055,
  },

  drums: {
    /** The regression sees this many events at once, which keeps its cubic cost fixed. */
    blockEvents: 320,
    penalty: 0.06,
    /** The weight of the bands outside a drum's own range. */
    offBand: 0.35,
    /** Added to a whitened level before its log is taken, so that differences in near silence count for little. */
    floor: 0.05,
    addedKernel: { linear: 0.5, radial: 0.5, falloff: 1.2 },
    sceneKernel: { linear: 0, radial: 0.5, falloff: 1.2 },
    /** A label that the first pass misses by this much is set aside for the second. */
    contradicted: 0.6,
    /** An attack is more than noise gives, and more than this share of the lane's upper quartile. */
    leastAttack: 0.06,
    leastAttackShare: 0.15,
    /** A shared stroke with less room than this cannot hold the drum. */
    leastRoom: 0.35,
    /** Right lanes stay under this share of empty notes. */
    paddedShare: 0.15,
    /** Under sound this many times its own, a drum that is not heard may have been played. */
    mostDin: 3,
    /** With fewer examples, or examples less like each other, the model's "no" is not believed. */
    leastExamples: 8,
    leastClarity: 0.5,
    /** Shared strokes must differ by this much from the same strokes without the lane, of which there must be enough. */
    leastContrast: 0.15,
    leastCounterShare: 0.15,
    /** Failing that, they must be this loud against the drum alone, or have this much room for it. */
    leastRise: { hidden: 1.05, snare: 0.7, neverAlone: 0.3 },
    provingRoom: 0.65,
    /** The shares of a lane that may be unproved, or have no attack of their own, before it is in doubt. */
    mostUnproved: 0.1,
    mostUnstruck: 0.25,
    /** Presences. The models expect a written note to be right, so even 0.58 is strong evidence against one. */
    heard: 0.75,
    absent: 0.58,
    faintStray: 0.2,
    /** From scripts/fit-drums.ts. */
    ifWritten: {
      bias: 2.2,
      likeness: 2.7,
      cleanLikeness: 2.9,
      surprise: 1.5,
      oddness: 0.5,
      share: 0.5,
      attack: 0.1,
      room: 0.7,
    },
    ifUnwritten: {
      bias: -6.7,
      likeness: 3.2,
      cleanLikeness: 3.6,
      surprise: 2.6,
      oddness: -0.1,
      share: 0.4,
      attack: -0.2,
      room: 0.9,
    },
  },

  pitch: {
    framesPerSecond: 25,
    /** A template's partial n has amplitude n to the power of -rollOff. */
    partials: 12,
    rollOff: 0.9,
    /** How much of the long-term spectral slope is taken out, from 0 to 1. */
    whitening: 0.5,
    rounds: 24,
    /** A note is judged on its start, before a plucked string dies away, and may ring on a little past its end. */
    longestBodySeconds: 0.7,
    ringSeconds: 0.2,
    /** A heard note has this share of the strongest pitch, and this presence. */
    heardShare: 0.07,
    heard: 0.6,
    /** A note at this share of its lane's usual strength, with nothing in its place, has a presence of one half. */
    halfPresence: 0.13,
    /** A lane with fewer of its notes standing out may be buried, so a note that does not stand out is unclear. */
    clearShare: 0.8,
    /** A lane that fits this much better when moved in time is in doubt. */
    lagLead: 1.2,
    /** An unwritten note is this strong beside the strongest pitch and in the file, and this long. */
    leastStrayShare: 0.4,
    leastStrayStrength: 0.2,
    leastStraySeconds: 0.16,
    /** With more unwritten notes than this share, a mix holds an instrument that the score lacks. Right scores have half of it. */
    strangers: 0.03,
  },

  clock: {
    framesPerSecond: 50,
    /** A step is the beat, halved or doubled until it is no longer than this. */
    longestStepSeconds: 0.66,
    /** The search follows its best path with a window this wide, which bounds the length of a missing or extra passage. */
    windowSeconds: 90,
    /** The written tempo is enough when it matches this far above chance, over this share of the audio, near its own pace. */
    convincingLead: 0.45,
    convincingCover: 0.7,
    convincingPace: 1.18,
    /** Otherwise the score is tried at these multiples of its length. Half and double lose this share of their value, so the written tempo wins a tie. */
    otherScales: [2, 0.5, 1.41, 0.71],
    octaveCost: 0.08,
    /** Costs are in units where an average step's notes, all heard, earn this. */
    gainPerStep: 2,
    /** With drums the tempo may lie from 0.75 to 1.33 of the one tried, and changes slowly. */
    strict: { reach: 9, stiffness: 0.06, holdCost: 2 },
    /** Without them it may lie from 0.62 to 1.6, and phrases end in fermatas that no file marks. */
    free: { reach: 15, stiffness: 0.015, holdCost: 0.8 },
    /** A pitched note's attack, against a step of its pitch. */
    attackWeight: 0.2,
    fermataCost: 0.1,
    skipCost: 2,
    /** A bar whose marks match this far above chance is held in place by them. */
    anchoringLead: 0.25,
    /** In the second search one more matching note should pay for a jump. */
    realignJumpShare: 0.2,
    /** The clock is a line fitted over about this long either side, so that no single note can bend it. */
    smoothingSeconds: 0.9,
  },

  controls: {
    /** The user's floor for the take's ratio over a control's. */
    leastSeparation: 1.5,
    /** Chance controls scale each gap between onsets by up to this, either way. */
    mostJitter: 1.7,
    /** A rival must lead by this much: a steady groove ties with itself a bar later. */
    rivalLead: 1.03,
  },

  density: {
    /** Above this share of time near an onset, a lane must beat chance by `leastMargin`. */
    crowded: 0.35,
    leastMargin: 0.25,
    /** Finding under this share of `deafNotes` or more may be a deaf detector or an empty stem. */
    deafShare: 0.15,
    deafNotes: 8,
    /** A stem this far under the loudest (40 dB) holds only bleed. */
    emptyStem: 0.01,
  },

  verdict: {
    /** These four are the contract, and may only be made stricter. */
    leastLaneNotes: 12,
    laneDisputed: 0.1,
    laneUnclear: 0.2,
    disputed: 0.04,
    /** The limit on disputed notes plus those that might be: unclear ones and faint hits. */
    atRisk: 0.045,
    /** A lane that sits further than this from the clock is written in the wrong place. */
    mostLagMs: 45,
    /** Only disputes past these presences can refute. */
    sureAbsent: 0.15,
    sureUnwritten: 0.75,
    /** The share of sure disputes that refutes even when the clock fails its controls. */
    unrelated: 0.15,
  },

  gaps: {
    /** A bar of playing has this many hits of this presence, and this share of a usual bar's. */
    leastNotes: 4,
    leastPresence: 0.35,
    leastShareOfBar: 0.4,
    /** A bar with this share of its own or a usual bar's notes in dispute is not explained. */
    crowdedBar: 0.3,
    /** A missing bar refutes when this share of a usual bar's notes is clearly heard in it. */
    sureShareOfBar: 0.55,
    /** A shorter wait is a drummer's breath. */
    leastRestQuarters: 0.7,
  },
} as const;
