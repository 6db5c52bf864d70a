"""What the GM does to a campaign. Each action names the serial number of the view that it was based on."""
