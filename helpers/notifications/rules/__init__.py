"""From counts to rules: mining, weighing, choosing and applying them."""
