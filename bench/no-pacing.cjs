// For a daemon that only sets a benchmark up. At GitHub's pace, taking on a thousand pull requests takes ten minutes.
const now = performance.now.bind(performance);
performance.now = () => now() * 1000;
