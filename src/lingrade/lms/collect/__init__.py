"""From a download, a folder of notebooks or the exchange to attempts: layouts/ -> staging -> matching -> filing."""
