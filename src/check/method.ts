// The check's parameters and limits, with their reasons. Each record holds a copy. Others stand beside
// their code, or are fitted weights, so raise `version` with any change to a result, wherever it is made.

import { SURE } from '../evidence/terms.js';

export const METHOD = {
  version: 2,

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
    /** Compression, over a band's own level. */
    sharpGain: 20,
    /** Low, so that soft strokes are among the peaks. The lanes' own models reject the rest. */
    leastStrength: 0.03,
    leastGapSeconds: 0.025,
    /** How long before a click its novelty peaks, as tests/unit/onsets.test.ts measures it. */
    latencySeconds: -0.0005,
    /** How far from the clock a note's onset may lie. */
    toleranceSeconds: 0.055,
  },

  drums: {
    framesPerSecond: 100,
    /** The network hears this far under the loudest band. */
    rangeDecibels: 80,
    /** The regression sees this many events at once, which keeps its cubic cost fixed. */
    blockEvents: 320,
    penalty: 0.7,
    /** The weight of the bands outside a drum's own range. */
    offBand: 0.25,
    /** Added to a whitened level before its log is taken, so that differences in near silence count for little. */
    floor: 0.02,
    addedKernel: { linear: 0.5, radial: 0.5, falloff: 1.2 },
    sceneKernel: { linear: 0, radial: 0.5, falloff: 1.2 },
    heardKernel: { linear: 0.15, radial: 0.15, falloff: 1 },
    /** A label that the first pass misses by this much is set aside for the second. */
    contradicted: 0.6,
    /** An attack is more than noise gives, and more than this share of the lane's upper quartile. */
    leastAttack: 0.06,
    leastAttackShare: 0.15,
    /** A shared stroke with less room than this cannot hold the drum. */
    leastRoom: 0.35,
    /** Right lanes stay under this share of empty notes. */
    paddedShare: 0.15,
    /** The drum network's own peaks are onsets too, from this probability. */
    leastHeardOnset: 0.4,
    /** An event is asked about as an unwritten hit when the network's probability and its likeness add up to this. */
    leastAppeal: 0.15,
    /** A lane is another drum when the network hears that one this much more, or hardly hears its own. */
    identity: {
      leastNotes: 6,
      leastShare: 0.08,
      leastOwn: 0.12,
      otherLead: 1.5,
      /** Hats are open, or closed, past these shares of the hat's probability. Either share of notes puts the lane in doubt. */
      articulation: { open: 0.6, openInHiss: 0.85, closed: 0.2, leastNotes: 4, ofLane: 0.7, ofKit: 0.055 },
      /** A cymbal is heard on another drum's stroke from this probability, and this share of its usual one. */
      leftOut: { heard: 0.6, ofUsual: 0.8, leastNotes: 4, ofKit: 0.06 },
      /** Part of a lane is another cymbal where that one is heard from this probability. */
      otherCymbal: 0.6,
      /** On a stroke of a drum that sounds like it, a drum that the score never uses is heard only from this probability. */
      besideKin: 0.9,
      hidden: { heardElsewhere: 0.6, heardShared: 0.6, share: 0.1 },
    },
    habits: {
      /** A drum is in doubt when so many of its notes are this likely to be wrong by habit. */
      likely: 0.35,
      leastNotes: 4,
      ofKit: 0.05,
      /** Less will do for hidden notes. It takes more when only one of the drum's lanes, such as the pedal hat, is always hidden. */
      possible: { ofDrum: 0.06, ofLane: 0.18 },
      /** Or when its unwritten strokes, each from this activation and this probability of a habit, add up to so many. */
      omitted: { activation: 0.4, habit: 0.1, least: 1.5, ofKit: 0.02 },
      /** A cymbal is in doubt when so many of its notes have a `faint` activation, and as many unwritten strokes a `plain` one. */
      misplaced: { faint: 0.3, plain: 0.8, leastNotes: 3, ofKit: 0.02 },
    },
  },

  pitch: {
    framesPerSecond: 50,
    /** 2,048, 704 and 256 points at 11 kHz: for low pitches, for quick notes and vibrato, and for attacks. */
    windowsSeconds: [2048 / 11_025, 704 / 11_025, 256 / 11_025],
    /** The network hears this far under the loudest band. */
    rangeDecibels: 60,
    /** A peak of the network's output is a start from this probability, and is asked about as an unwritten note from this one. */
    leastStart: 0.02,
    leastStrayStart: 0.15,
    /** A start that stands this far above the output 60 ms either side is an attack. */
    sharpStart: 0.75,
    /** How widely a player may be taken to stray from the clock, at least and at most. A singer has no attack to keep time with. */
    spreadSeconds: { any: [0.035, 0.065], bass: [0.035, 0.065], voice: [0.06, 0.1] },
    /** A note with no clear start of its own takes one that is left over, from this near. A bowed or blown one may speak late. */
    loose: { clearStart: 0.6, sixteenths: { struck: 0.8, swelling: 1.4 }, mostSeconds: 0.22 },
    /** A note is judged on its start, before a plucked string dies away. */
    longestBodySeconds: 0.45,
    /** Further out of tune than this, the recording may belong to the next semitone. */
    ambiguousCents: 25,
    /** A singer's or a bass's own outputs are used when they hear this share of what those for any instrument do. */
    leastPlayerShare: 0.4,
    /** A lane's key, and its stem, are told from this many of its notes. */
    mostSampledNotes: 300,
    /** A transposed lane sounds this much, and this many times as much as the written one. */
    transposed: { least: 0.45, lead: 2.5 },
    /** A lane is in doubt with this share of its notes too long or too short, or with fewer among those held past the next stroke. */
    wrongLengths: { ofAll: 0.35, overlapping: { ofAll: 0.04, ofOwn: 0.15 } },
    /** A repeated note is not struck under one probability, and a held one is struck again over another. These shares put a lane in doubt. */
    repeats: { unstruck: 0.25, struck: 0.75, heldShare: 0.35, againShare: 0.05 },
    /** Where lanes share a file: so many plain starts inside a lane's held notes, or an octave under one bar's notes. */
    covered: {
      tied: { plainStart: 0.9, leastNotes: 4, share: 0.08, perSecond: 0.35 },
      octave: { leastStart: 0.5, leastNotes: 3, share: 0.25 },
    },
    /** One pitch puts a lane in doubt with so many notes that have only a `faint` start, or so many plain starts that it is `lacking`. */
    copied: {
      faint: { start: 0.3, leastNotes: 5, ofLane: 0.05, ofPitch: 0.3 },
      lacking: { start: 0.75, ringing: 0.25, leastNotes: 7, ofLane: 0.055, ofAll: 0.4 },
    },
    /** A lane is in doubt with this share of repeats that are long enough to show a start, and have next to none. */
    silentRepeats: { start: 0.15, leastSeconds: 0.15, share: 0.04 },
    /** So it is when these shares of its marked notes, and of all, lack a muted stroke's rise in the treble or a roll's second start. */
    marks: { mutedAttack: 0.8, rolled: 0.5, ofMarked: 0.33, share: 0.03 },
    /** And when so many strokes lie this far from where their neighbours, at a steady pace, put them. */
    rhythm: {
      clearStart: 0.6,
      mostSpanSeconds: 2,
      steadyPace: 0.15,
      leastSixteenths: 0.8,
      leastSeconds: 0.06,
      leastStrokes: 3,
      share: 0.06,
      /** Less will do for the usual one of the strokes on the same sixteenth of the beat. */
      alike: { leastStrokes: 6, leastSixteenths: 0.6 },
    },
    /** Unwritten notes are echoes when so many come at one delay after a louder note of their pitch. */
    echo: {
      leastSeconds: 0.1,
      mostSeconds: 0.9,
      slackSeconds: 0.025,
      leastDropDecibels: 3,
      leastNotes: 6,
      ofStrays: 0.25,
      ofNotes: 0.04,
    },
    /** With this many clear starts unexplained for each written note, there is a part that the score lacks. On a stem, fewer are just unwritten notes. */
    otherPlayers: {
      clearStart: 0.7,
      inMix: 0.08,
      onStem: 0.3,
      /** Fewer will do when they crowd into one long rest of a track. */
      inRests: { leastSeconds: 2.5, leastNotes: 4, perSecond: 0.75 },
    },
  },

  judge: {
    /** The probability of a note that the audio says nothing about. */
    prior: 0.9,
    /** A stray under this probability is dropped, and from this one it may be what was played in place of an absent note. */
    leastStray: 0.02,
    leastInstead: 0.3,
    /** A note that is played this near where it is written has been moved. */
    mostMoveSeconds: 0.3,
    /** A cymbal that sounds like another is played, so it is not to be removed. Which one it is takes an ear. */
    renamed: 0.5,
  },

  /**
   * Presences. A heard note is at least as likely as the prior. A false dispute does harm, so one takes more than even odds,
   * and more still on drums, whose softest strokes nobody writes. A fainter stray still adds to the doubt.
   */
  notes: { heard: 0.9, absent: 0.45, unwritten: { drums: 0.7, pitched: 0.55 }, sure: SURE },

  odds: {
    /** Support needs these log-odds for a tab with `rightShare` of its notes wrong, against one with `wrongShare`. */
    wrongShare: 0.1,
    rightShare: 0.015,
    leastToSupport: 1.5,
    /** The share of wrong notes that leave any doubt behind. */
    audibleShare: 0.85,
    /**
     * Disputes from this probability can refute, when they pass a limit by this many standard deviations. A kit that the
     * judge has not met misleads it on many strokes at once, so drums need more.
     */
    leastRefuting: { drums: 0.75, pitched: 0.65 },
    leastNearCall: 0.2,
    refutingMargin: 1.1,
  },

  album: {
    /** A file holds other songs when it has this much sound besides the song's, in seconds and in lengths of the song. */
    leastOtherSeconds: 60,
    leastOtherTimes: 2.5,
    /** The song then lies between two pauses, which come within so long of its ends. */
    pauseSeconds: 0.4,
    pauseDecibels: -30,
    mostWaitSeconds: 45,
    /** A longer wait of the clock may be a jump into another song. */
    longestWaitSeconds: 2,
    /** Unless a passage of the score is heard again beyond them, this nearly as well. */
    recurringShare: 0.85,
  },

  clock: {
    framesPerSecond: 50,
    /** A step is the beat, halved or doubled until it is no longer than this. */
    longestStepSeconds: 0.66,
    /** The search follows its best path with a window this wide, which bounds the length of a missing or extra passage. */
    windowSeconds: 90,
    /** A path that matches less than this above chance is sought again in a wider one. */
    faintLead: 0.25,
    wideWindowSeconds: 400,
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
    /** Against a note's start: a step of its pitch, a ghost note, and a drum that may be mistaken for the written one. */
    heldWeight: 0.7,
    softWeight: 0.3,
    kinWeight: 0.5,
    /** A start counts for nothing this far from where it is heard. */
    reachSeconds: { drums: 0.04, any: 0.07, bass: 0.07, voice: 0.13 },
    fermataCost: 0.1,
    skipCost: 2,
    /** A bar whose marks match this far above chance is held in place by them. */
    anchoringLead: 0.25,
    /** A transposed score, or the wider window, must fit this much better before the clock follows it. */
    clearlyBetter: 1.15,
    /** Chance, and the controls, are measured on the song and this much either side. */
    marginSeconds: 10,
    /** A missing bar is moved in from an end for this gain, and could lie wherever the gain is within this of the best, and a little more for each bar away. */
    leastMoveGain: 0.5,
    latitudeGain: 1,
    latitudePerBar: 0.3,
    /** An anchor in whole seconds may be rounded or cut short. It moves this far, to where so many steps either side fit best. */
    rough: { earlySeconds: 0.5, lateSeconds: 1, steps: 6 },
    /** An anchor is in doubt when the bars that it moves by over so many frames lose this much lead, in all and in one of them. */
    contested: { frames: 4, leastLead: 0.2, leastInBar: 0.12 },
    /** A stem is late, or early, when it fits this much better moved by an offset in this range. */
    offsetLead: 1.6,
    leastOffsetSeconds: 0.08,
    mostOffsetSeconds: 3,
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
    /** A stem plays when it comes within this of the loudest stem's level, in this many seconds. */
    soundingDecibels: -20,
    soundingSeconds: 3,
  },

  /** A file lacks an instrument when its notes' mean activation is under this, no lane's is plain, and fewer than this share sound in their place. */
  lacking: { activation: 0.3, plainActivation: 0.7, insteadShare: 0.2 },

  /** A dropout is dead silence with playing right up to both its edges. Notes within reach of it are not judged. */
  dropout: {
    silentDecibels: -80,
    playingDecibels: -35,
    leastSeconds: 0.3,
    mostSeconds: 3,
    mostSilences: 6,
    reachSeconds: 0.08,
    heardElsewhere: 0.7,
    /** The clock may jump over one and make up the time nearby, so nothing this near it refutes. */
    unsureSeconds: 6,
  },

  /** A track is on another stem when its notes start there with this mean activation, and this many times that on its own. */
  otherStem: { least: 0.5, lead: 2, reachFrames: 3 },

  lag: {
    /** A lane that sits further than this from the clock is written in the wrong place. */
    mostMs: 45,
    /** So is a bar of one drum, when so many notes all lie this far from the other drums, and those keep this steady. */
    leastNotes: 3,
    leastSixteenths: 0.6,
    steadyMs: 30,
  },

  verdict: {
    /** These four are the contract, and may only be made stricter. */
    leastLaneNotes: 12,
    laneDisputed: 0.1,
    laneUnclear: 0.2,
    disputed: 0.04,
    /** The limit on all the doubt together, which is a little higher since each note starts at the prior. */
    expectedWrong: 0.045,
    /** A played tempo this many times the written one, or the other way round, is remarked on. */
    farTempo: 1.1,
    /** The share of sure disputes that refutes even when the clock fails its controls. */
    unrelated: 0.15,
  },

  gaps: {
    /** A bar of playing has this many hits of this presence, and this share of a usual bar's. */
    leastNotes: 4,
    leastPresence: 0.35,
    leastShareOfBar: 0.4,
    /** A bar is played, however wrong one lane is there, when this many of the others' notes are heard, and this share. */
    vouching: { least: 2, share: 0.65 },
    /**
     * A bar is not explained when this many of its notes are expected to be wrong, and this share of all or of a lane's.
     * Fewer will do when they are the `whole` bar of a drum that plays in most bars.
     */
    crowded: { least: 2.6, ofAll: 0.3, ofLane: 0.42, whole: { share: 0.8, ofBars: 0.6 } },
    /** A missing bar may as well lie past a few neighbours that have this many notes in doubt, and this share. */
    unsettled: { least: 2, share: 0.25, mostBars: 2 },
    /** Beyond the score's ends, a sure stray counts within `nearSeconds`, and a bar of playing refutes within `surelyNearSeconds`. */
    nearSeconds: 2,
    surelyNearSeconds: 6,
    clearPresence: 0.75,
    /** A missing bar refutes when this share of a usual bar's notes is clearly heard in it. */
    sureShareOfBar: 0.55,
    /** Talk has so many short sounds, under this share of the lane's notes in length, and this many more of them between pitches. */
    talk: { leastSyllables: 8, longestSeconds: 0.2, shareOfNote: 0.5, betweenPitches: 0.25 },
    /** A longer wait of the clock with anything heard in it is playing that the score lacks. */
    leastPauseSeconds: 0.7,
    /** A shorter wait is a drummer's breath. */
    leastRestQuarters: 0.7,
    /** Without drums, a wait of this share of a bar is more than the end of a phrase. */
    leastFreeRestBars: 0.93,
  },
} as const;
