// The four charts, drawn by Chart.js.

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

function drawBars(id, labels, datasets, title, description) {
	byId(id).setAttribute("aria-label", description);
	Chart.getChart(id)?.destroy();
	new Chart(id, {
		type: "bar",
		data: { labels, datasets },
		options: {
			animation: false,
			maintainAspectRatio: false,
			maxBarThickness: 56,
			categoryPercentage: 0.92,
			interaction: { mode: "index", intersect: false },
			plugins: {
				legend: { display: !title.isSingle, position: "bottom", labels: { boxWidth: 11, boxHeight: 11 } },
				tooltip: { filter: (item) => item.raw > 0 },
			},
			scales: {
				x: {
					stacked: true,
					grid: { display: false },
					ticks: { maxRotation: 0, autoSkipPadding: 14 },
					title: { display: true, text: title.text, padding: 0 },
				},
				y: { stacked: true, grid: { drawBorder: false }, ticks: { precision: 0, maxTicksLimit: 5 } },
			},
		},
	});
}

function drawTimeline(id, member, tones) {
	const { start_s: start, step_s: step, steps } = summary.timeline;
	const [from, to] = step >= 86400 ? [0, 10] : step >= 1800 ? [5, 16] : [11, step >= 60 ? 16 : 19];
	const labels = steps.map((_, i) => moment(new Date((start + i * step) * 1000).toISOString()).slice(from, to));
	const datasets = Object.keys(summary[member]).map((name) => ({
		label: name,
		data: steps.map((counts) => counts[member][name] ?? 0),
		backgroundColor: colour(`bar-${tones[name]}`) || colour(tones[name]),
	}));
	const totals = Object.entries(summary[member]).map(([name, number]) => `${number} ${name}`);
	drawBars(id, labels, datasets, { text: `each bar is ${duration(step * 1000)}` }, `Runs over time: ${totals.join(", ")}`);
}

function drawHistogram(id, { buckets }, format) {
	const labels = buckets.map((bucket, i) => (bucket.up_to ? format(bucket.up_to) : `over ${format(buckets[i - 1].up_to)}`));
	const end = Math.max(buckets.findLastIndex((bucket) => bucket.count > 0) + 1, 6);
	const data = buckets.slice(0, end).map((bucket) => bucket.count);
	const told = data.flatMap((number, i) => (number ? `${count(number, "run")} at ${labels[i]}` : []));
	const datasets = [{ label: "runs", data, backgroundColor: colour("blue") }];
	drawBars(id, labels.slice(0, end), datasets, { text: "up to", isSingle: true }, told.join(", ") || "Not measured");
}

function drawCharts() {
	Chart.defaults.color = colour("quiet");
	Chart.defaults.borderColor = colour("line");
	Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
	drawTimeline("by-status", "statuses", STATUS_TONES);
	drawTimeline("by-verdict", "verdicts", VERDICT_TONES);
	drawHistogram("by-time", summary.wall_ms, duration);
	drawHistogram("by-memory", summary.memory_peak_bytes, size);
}
