"""The dashboard: Streamlit pages, the components that draw, and the routes that feed them."""
