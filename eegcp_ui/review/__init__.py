"""One recording under review: its sets, their evidence, its episodes and its exports."""
