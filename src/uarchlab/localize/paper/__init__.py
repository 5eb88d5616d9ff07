"""The methods of Carvajal Barboza et al.: CBC, P2BC and their ensemble."""
