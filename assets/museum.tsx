<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="museum" tilewidth="32" tileheight="32" tilecount="56" columns="8">
 <image source="museum.png" width="256" height="224"/>
 <tile id="2">
  <properties>
   <property name="noisy" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="3">
  <properties>
   <property name="noisy" type="bool" value="true"/>
  </properties>
 </tile>
</tileset>
