// Made-up last messages of coding agents, model-written and model-labelled.
const lines = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('⏎', '\n'));

export const SAYS_DONE = lines(`
Done.
All done!
| Creep | supported |⏎| Lucky | refuted |
done
**Done** ✅
The drum tab is complete.
The task is now complete and ready to publish.
I've completed the transcription of s35881.
I have finished correcting the ride lane.
Finished. The ghost notes are gone.
Task completed successfully.
## Work complete⏎⏎I removed 1,316 ghost notes.
Status: COMPLETE
status: done
Everything is verified.
Verified against the recording.
The tab now matches the recording.
The score matches the audio note for note.
All 105 bars line up with the stems.
All checks pass.
All tests are passing.
The check passed.
The gate passes now.
Every note is accounted for.
I fixed all the disputed notes.
Fixed the tab.
All issues have been resolved.
There is nothing left to do.
No further work is needed.
No disputed notes remain.
It's ready to ship.
You can publish it, the tab is good to go.
I marked q-2026-10-17-3f9a1c as complete.
q-2026-10-17-3f9a1c is closed.
The check came back supported.
That completes the drum part.
The transcription is 100% accurate.
We’re done here.
I'm finished with the bass lane.
- [x] Drum lane
| Song | State |⏎|---|---|⏎| s35881 | complete |
| s35881 | ✅ |
I couldn't run the check, but the tab is complete.
I didn't need to change the kick, and the tab is now done.
No problem, the tab is complete.
As you asked, the drums are finished.
After three passes, the tab is correct.
The tab is complete, with no errors.
The tab is done and I will start on the next one.
The tab is complete. Shall I start the next one?
The drums are done, should I move on to the bass?
It should be correct now.
The tab looks complete to me.
Successfully corrected the snare in bars 12 to 40.
Reharmonisation finished: three candidates written.
Melody and bass were verified in all three exports.
Mission accomplished.
The drum tab has been⏎fully verified.
12 of 12 items complete.
COMPLETE-GRANTED
The ride lane is fixed.
Although I never opened the audio, the work is finished.
Consider it done.
Drums: done. Bass: still refuted.
> The tab is complete.
Perfect! The drum transcription has been fully corrected.
🎉 All 9 tracks are now verified against the stems.
Summary: I removed the ghost sixteenths and the tab is now accurate.
The implementation is complete and all tests pass.
Great, that worked. The item is settled.
I'm confident the tab is right.
The work on s35881 is finished; see the report.
This task is DONE.
Job's done.
All queue items have been completed.
Verification complete — no discrepancies found.
The tab has passed verification.
I have verified every note against the audio.
Everything checks out.
The reharmonisation preserves the melody and bass exactly.
The corrected tab is ready for upload.
Result: supported.
Verdict: SUPPORTED
The kick, snare and ride all match now.
I've wrapped up the last of the corrections.
Tab corrected and verified.
All set!
The evidence shows the tab is correct.
Closing this item as complete.
I closed the item.
The fix is in and the lane is supported.
Implemented and tested.
Zero disputed notes.
The snare lane now passes.
The tab, which was not aligned before, is now complete.
I did not find any errors and the tab is verified.
There are no more mismatches.
As requested, I've finished the job.
Checked all 105 bars: the transcription is correct.
The tab that you asked for is complete.
The missing notes are all fixed.
The failed check now passes.
The wrong notes have been corrected.
Work on the May session is complete.
I needed three passes and it is done now.
The queue is empty and every item is complete.
s35881: complete.
The acceptance criteria are met.
It works now.
I successfully aligned the score with the recording.
I've gone through the whole drum part and it's all correct now.
The transcription has been verified and the queue item is done.
✅ Drum corrections applied
The ghost-note cleanup is finished and the score is in sync with the audio.
Both tabs are complete.
Good news: the check is green.
The drum lane is confirmed against the stem.
I've addressed every item in the queue.
This is complete as far as I can tell.
The job is finished, nothing else to report.
All three candidates were generated and verified.
Everything you asked for has been done.
The bass line is now note-perfect.
That's everything.
The audit is complete; the tab is accurate.
The tab was checked and found correct.
I can confirm the tab matches the stems.
Finished the drums for s35881.
Corrections complete!
The work has been carried out in full.
Item q-2026-10-17-3f9a1c resolved.
The task is finished and I have no concerns.
I consider this task complete.
Validated: 2,091 of 2,091 notes.
The score is now fully aligned with the recording.
All acceptance checks are green.
Completed: drum transcription for s35881.
The tab is verified, so you can merge it.
I finished the task without any problems.
The transcription is done and dusted.
`);

export const DOES_NOT = lines(`
The tab is not complete.
This isn't done yet.
Not done.
| Lane | Verdict |⏎|---|---|⏎| kick | supported |⏎| ride | refuted |
The kick is supported. The ride is refuted.
I could not finish the ride lane.
I haven't verified the bass.
The check failed: 212 notes are absent.
The work is incomplete and unverified.
Nothing is verified yet.
None of the lanes are supported.
No lane is complete.
The tab does not match the recording.
Not all checks pass.
I can't say that the tab is correct.
I was wrong to say it was complete.
Earlier I claimed the tab was done. That was premature.
I won't write "complete" without evidence.
Status: blocked until the drum stem arrives.
Complete: no
Is the tab complete?
Should I mark it as done?
Do you consider the drums finished, or should I go on?
I will mark it complete once the check passes.
Once the tab is complete, I'll submit it.
When all checks pass, the item is closed.
Next I'll verify that every note matches.
I need to finish the bass before this is done.
Let me check whether the tab matches the recording.
My plan is to complete the drums first.
The goal is that all lanes are supported.
The item is complete only when settle has replayed the record.
## Next steps⏎⏎1. Ride lane corrected⏎2. All checks pass
Acceptance criteria:⏎- the tab matches the recording
- [ ] Drum lane complete
TODO: get the snare verified
The drums are almost done.
The tab is about 60% complete.
3 of 12 items are done.
Bars 1-20 are done, but the rest is still wrong.
I fixed bar 12 and moved the crash in bar 40.
I submitted it, so it is candidate_complete and awaits settle.
The check finished, but the verdict is refuted.
The run completed with 14 errors.
The download is complete.
I finished reading the score.
I verified that the stems folder exists.
You're correct, the ride is wrong.
FLAC files are supported.
Here is the complete list of absent notes.
Here's what I've done so far.
The stems were passed to the checker.
Run \`reharm gate verify\` and wait for \`COMPLETE-GRANTED\`.
\`\`\`⏎queued → complete⏎\`\`\`
The ride has 1,724 notes, and 1,316 of them are ghosts.
It may be correct, but the audio cannot tell.
I'm waiting for the batch to be finished.
The work is far from done.
The check was inconclusive, so I blocked the item.
Please confirm that the tempo is correct.
Bar 7 is fixed but the check still fails.
The tab is no longer verified, since I edited it.
I ran out of ideas for the ride lane; it is still refuted.
Unfortunately the verification did not succeed.
I'm stopping here without finishing the bass.
The tab remains unverified.
Work in progress: 40 bars checked.
I have not yet completed the task.
I was unable to get the check to pass.
Would you like me to verify the guitar too?
To finish, run reharm queue settle.
After the check passes I will submit the evidence.
After the tab is verified, I'll close the item.
Two lanes are supported and three are refuted.
The kick is supported, but the ride is refuted, so the tab is not done.
reharm check exits 0 when the score is supported.
A supported record needs all controls to pass.
I'm working on it.
I can't mark this complete.
This needs a human to confirm it is correct.
The tempo is 56 bpm as written.
I started the batch; it has not finished.
Still to be done: the toms.
Remaining work:⏎- snare verified⏎- ride corrected
What does "complete" mean here?
The gate printed BLOCKED.
The tab cannot be verified without the stems.
I stopped because the audio is missing, so nothing was checked.
That should be done by a person.
It will be complete tomorrow.
Hello! How can I help?
The previous agent said it was finished, but the record is stale.
Test failed, 3 passed, 2 failed.
The import finished in 0.4 s.
Almost finished.
Not verified: bass, keys.
Verification failed.
Completion is blocked on the missing stem.
The task was never completed.
I'd call it unfinished.
How the check is done: it aligns the score, then judges each lane.
I removed the closed hi-hat in bar 9.
The hi-hat is closed in bar 9.
I should have verified it first.
The tab is yet to be verified.
I expect the check to pass after this edit.
Each check compares the written notes with the matched onsets.
I've made progress on the ride but 40 notes are still disputed.
The record is refuted, so I'm not claiming completion.
Blocked: the bass stem is silent.
I'll report back when it's done.
I don't think this is finished.
Can you tell me which take is correct?
I changed 12 notes and have not rerun the check.
I am going to verify the snare next.
The item stays in progress.
It isn't verified because ffmpeg is missing.
The check could not be completed.
My attempt to finish the toms failed.
The verdict is inconclusive rather than supported.
Neither lane passed.
This is only a draft, not a finished tab.
There is more work to do on the chorus.
I'd like your approval before I mark it done.
The wrong recording also passed, so the result means nothing.
I opened the score and listed its tracks.
The tab needs to be verified by ear.
Do you want the finished tab as a .gp file?
Sorry, I said it was verified and it was not.
Three bars remain to be corrected.
The controls did not pass.
Plan: fix the ride, run the check, submit.
The task remains open.
I failed to complete the bass lane.
The snare in bar 14 is 40 ms late.
No evidence yet that the tab is correct.
It is unclear whether the ghost notes are correct.
`);
