"""An outline as terminal text, HTML or LaTeX, and a chart as a Plotly figure or a printed image."""
