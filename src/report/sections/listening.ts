// The frame of the list of disputed notes and of the bar beside it. The page's script fills both.
import { disputedIn } from '../../check/decide/lane-verdict.js';
import type { CheckRecord } from '../../evidence/check-record.js';
import { figure } from '../../words.js';
import { type Html, html } from '../html.js';
import type { Material } from '../material.js';
import { laneName } from '../words.js';

const choice = (name: string, value: string, words: string, checked = false): Html =>
  html`<label><input type="radio" name="${name}" value="${value}"${checked && html` checked`}><span id="${name}-${value}">${words}</span></label>`;

export function listeningSection({ record: { lanes, totals } }: Material<CheckRecord>): Html {
  return html`<section id="notes">
<div class="heading"><h2>Disputed notes</h2>
<p class="keys"><kbd>J</kbd> <kbd>K</kbd> next and previous · <kbd>Space</kbd> play · <kbd>1</kbd> <kbd>2</kbd> <kbd>3</kbd> what to hear · <kbd>S</kbd> stem or band</p></div>
<noscript><p class="notice">The notes, their notation and their sound need JavaScript.</p></noscript>
<div class="listening">
<div class="doubts">
<div class="filters">
<select id="show" aria-label="Which notes"><option value="disputed">Disputed (${figure(totals.disputed)})</option><option value="unclear">Unclear (${figure(totals.unclear)})</option></select>
<select id="order" aria-label="Order"><option value="worst">Worst first</option><option value="time">In song order</option></select>
<select id="lane" aria-label="Lane"><option value="">All lanes</option>${lanes.map((lane, i) => html`<option value="${i}">${laneName(lane)}: ${figure(disputedIn(lane))} disputed</option>`)}</select>
</div>
<div id="doubts" role="listbox" tabindex="0" aria-label="Notes in question"></div>
</div>
<div class="viewer">
<div aria-live="polite"><h3 id="spot-title"></h3><p id="spot-finding"></p></div>
<div class="transport">
<button id="play" type="button" class="play" aria-pressed="false">Play</button>
<fieldset class="segments" aria-label="What to hear">${choice('sound', 'recording', 'Recording', true)}${choice('sound', 'clicks', 'With clicks')}${choice('sound', 'score', 'Score')}</fieldset>
<fieldset class="segments" id="scope" aria-label="How much of it">${choice('scope', 'stem', 'Stem', true)}${choice('scope', 'band', 'Whole band')}</fieldset>
</div>
<div id="notation"></div>
<div class="sound"><div id="axis"></div><div id="picture"><canvas id="spectrogram" role="img" aria-label="Spectrogram of the bar"></canvas><div id="overlay"></div><div class="boxes"><div id="playhead" hidden></div></div></div></div>
<p id="remark" role="status"></p>
</div>
</div>
</section>`;
}
