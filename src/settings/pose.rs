//! From the settings of an instance to its pose.

use glam::DVec4;

use super::tables::InstanceSettings;
use crate::animation::Spin;
use crate::error::{Error, Result};
use crate::math::Transform4;

impl InstanceSettings {
    /// The pose at time zero.
    pub(crate) fn transform(&self) -> Result<Transform4> {
        let translation = self.translate.unwrap_or_default();
        let transform =
            Transform4 { rotation: self.spin()?.rotation(0.0)?, scale: self.scale()?, translation };
        transform.validate().map(|()| transform)
    }

    pub(crate) fn scale(&self) -> Result<DVec4> {
        match self.scale.as_deref().unwrap_or(&[1.0]) {
            &[all] => Ok(DVec4::splat(all)),
            &[x, y, z, w] => Ok(DVec4::new(x, y, z, w)),
            other => Err(Error::Invalid(message!("a scale is one number or four, not {other:?}"))),
        }
    }

    pub(crate) fn spin(&self) -> Result<Spin> {
        let order = self.order.as_deref().unwrap_or_default();
        if let Some(twice) = (1..order.len()).find(|&place| order[..place].contains(&order[place])) {
            return Err(Error::Invalid(message!("the order of turns names {} twice", order[twice])));
        }
        Ok(Spin {
            phase: self.rotate.unwrap_or_default(),
            rate: self.spin.unwrap_or_default(),
            order: order.into(),
            anchor: None,
        })
    }
}
