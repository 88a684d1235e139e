function scene({ truth: [beta0, beta1], panels }, { BLUE, SKY, INK }, [left, right]) {
  // The same errors serve every setting, so that what changes is the slider's doing.
  let seed = 918273645;
  const uniform = () => (seed = seed * 48271 % 2147483647) / 2147483647;
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const errors = Array.from({ length: 1000 }, () => Array.from({ length: 100 }, normal));
  const dashed = { "stroke-dasharray": "6 4", "stroke-width": 1.5 };
  return (n, sigma, spread) => {
    const x = Array.from({ length: n }, (_, i) => 5 + spread * (i / (n - 1) - 0.5));
    const samples = errors.map(z => x.map((v, i) => beta0 + beta1 * v + sigma * z[i]));
    const fits = samples.map(y => fit(x, y)), slopes = fits.map(line => line.b1);
    for (const { b0, b1 } of fits.slice(0, 40)) left.line(b0, b1, BLUE, { opacity: 0.18, "stroke-width": 1 });
    left.line(beta0, beta1, INK, dashed);
    x.forEach((v, i) => left.dot(v, samples[1][i], { r: 3.5 }));

    const sd = sigma / Math.sqrt(fits[0].sxx), peak = Math.min(0.95, 0.15 / sd), bin = sd / 3;
    for (let k = -12; k < 12; k++) {
      const from = beta1 + k * bin, count = slopes.filter(b => from <= b && b < from + bin).length;
      const top = right.Y(peak * Math.sqrt(2 * Math.PI) * sd * count / slopes.length / bin);
      right.mark("rect", { x: right.X(from), width: right.X(from + bin) - right.X(from), y: top,
        height: right.Y(0) - top, fill: SKY, opacity: 0.6 });
    }
    const curve = Array.from({ length: 161 }, (_, k) => k / 20 - 4)
      .map(z => [right.X(beta1 + z * sd), right.Y(peak * Math.exp(-z * z / 2))]);
    right.mark("polyline", { points: curve.join(" "), fill: "none", stroke: BLUE, "stroke-width": 2 });
    right.segment(beta1, 0, beta1, panels[1].ylim[1], INK, dashed);
    const mean = sum(slopes) / slopes.length;
    const seen = Math.sqrt(sum(slopes.map(b => (b - mean) ** 2)) / (slopes.length - 1));
    return `Sxx is ${number(fits[0].sxx)}, so the slope's standard deviation σ/√Sxx is ${number(sd)}. `
      + `The 1,000 simulated slopes have mean ${number(mean)} and standard deviation ${number(seen)}.`;
  };
}
