// Four complex FFTs at once, one in each SIMD lane. A point is 32 bytes: four real parts, then four imaginary parts.

@inline function storeTurned(point: usize, re: v128, im: v128, twiddle: usize): void {
  const cos = v128.load32_splat(twiddle), sin = v128.load32_splat(twiddle, 4);
  v128.store(point, f32x4.sub(f32x4.mul(re, cos), f32x4.mul(im, sin)));
  v128.store(point, f32x4.add(f32x4.mul(re, sin), f32x4.mul(im, cos)), 16);
}

/** Two radix-2 stages of decimation in frequency, fused. */
function radix4Pass(data: usize, points: i32, span: i32, twiddles: usize): void {
  const quarter = <usize>span << 3;
  const twiddleStep = <usize>((2 * points) / span) << 3;
  const end = data + (<usize>points << 5);
  for (let block = data; block < end; block += quarter << 2) {
    for (let a = block, turn: usize = 0; a < block + quarter; a += 32, turn += twiddleStep) {
      const b = a + quarter, c = b + quarter, d = c + quarter;
      const aRe = v128.load(a), cRe = v128.load(c), bRe = v128.load(b), dRe = v128.load(d);
      const evenRe = f32x4.add(aRe, cRe), evenGapRe = f32x4.sub(aRe, cRe);
      const oddRe = f32x4.add(bRe, dRe), oddGapRe = f32x4.sub(bRe, dRe);
      const aIm = v128.load(a, 16), cIm = v128.load(c, 16), bIm = v128.load(b, 16), dIm = v128.load(d, 16);
      const evenIm = f32x4.add(aIm, cIm), evenGapIm = f32x4.sub(aIm, cIm);
      const oddIm = f32x4.add(bIm, dIm), oddGapIm = f32x4.sub(bIm, dIm);
      v128.store(a, f32x4.add(evenRe, oddRe));
      v128.store(a, f32x4.add(evenIm, oddIm), 16);
      storeTurned(b, f32x4.sub(evenRe, oddRe), f32x4.sub(evenIm, oddIm), twiddles + 2 * turn);
      storeTurned(c, f32x4.add(evenGapRe, oddGapIm), f32x4.sub(evenGapIm, oddGapRe), twiddles + turn);
      storeTurned(d, f32x4.sub(evenGapRe, oddGapIm), f32x4.add(evenGapIm, oddGapRe), twiddles + 3 * turn);
    }
  }
}

function lastRadix2Pass(data: usize, points: i32): void {
  for (let a = data, end = data + (<usize>points << 5); a < end; a += 64) {
    const aRe = v128.load(a), aIm = v128.load(a, 16), bRe = v128.load(a, 32), bIm = v128.load(a, 48);
    v128.store(a, f32x4.add(aRe, bRe));
    v128.store(a, f32x4.add(aIm, bIm), 16);
    v128.store(a, f32x4.sub(aRe, bRe), 32);
    v128.store(a, f32x4.sub(aIm, bIm), 48);
  }
}

/** In place, leaving the result in bit-reversed order. `twiddles` holds exp(-iπk / points) for k below 2 × points. */
export function fft(data: usize, points: i32, twiddles: usize): void {
  let span = points;
  for (; span >= 4; span >>= 2) radix4Pass(data, points, span, twiddles);
  if (span == 2) lastRadix2Pass(data, points);
}
