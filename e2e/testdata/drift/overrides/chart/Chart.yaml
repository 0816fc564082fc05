apiVersion: v2
name: shop-chart
version: 1.0.0
