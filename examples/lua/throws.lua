error("this module fails as it runs")
