const zones = require('./zones.json');
const { QuoteError } = require('./errors');

const EXPRESS_SURCHARGE = 650;

function zoneOf(country) {
  const zone = Object.values(zones).find((z) => z.countries.includes(country));
  if (!zone) throw new QuoteError('NO_SERVICE', `we do not ship to ${country}`);
  return zone;
}

// Prices are in cents.
function quote(parcel, country, { express = false } = {}) {
  const zone = zoneOf(country);
  const kg = parcel.billableKg();
  return { kg, cents: zone.base + zone.perKg * kg + (express ? EXPRESS_SURCHARGE : 0) };
}

module.exports = { quote };
